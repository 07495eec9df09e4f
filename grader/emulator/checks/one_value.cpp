#include "emulator/checks/one_value.h"

#include <cstring>
#include <ranges>

namespace pmpp::emulator {
namespace {

/// How two whole numbers are ordered for a `setp`: all that its outcome can depend on.
int standing(const ptx::Statement& test, u64 loaded, u64 other, int loaded_bytes, bool loaded_signed) {
  const ptx::Type type = ptx::parse_type(test.modifiers.back()).value_or(ptx::Type::U64);
  const auto extend = [](u64 value, int bytes, bool is_signed) {
    const int spare = 64 - 8 * bytes;
    return is_signed ? __int128_t{static_cast<s64>(value << spare) >> spare} : __int128_t{value << spare >> spare};
  };
  const auto in_register = static_cast<u64>(extend(loaded, loaded_bytes, loaded_signed));
  const __int128_t a = extend(in_register, ptx::size_of(type), ptx::is_signed(type));
  const __int128_t b = extend(other, ptx::size_of(type), ptx::is_signed(type));
  const std::string& relation = test.modifiers.front();
  if (relation == "eq" || relation == "ne") return int{a == b};
  return int{a > b} - int{a < b};
}

const Race::Side& reader_of(const Race& race) { return race.earlier.writes ? race.later : race.earlier; }

}  // namespace

void OneValueCheck::begin(const Program& program) {
  program_ = program.tested_loads.empty() ? nullptr : &program;
  uses_.clear();
  compared_with_.clear();
}

void OneValueCheck::on_access(const Access& access) {
  const Region* region = access.region->space == Space::Global ? access.region : nullptr;
  Use& use = uses_[{region, access.instruction.index}];
  for (const int lane : EachLane(use.values.are_many() || !access.form->writes ? 0 : access.lanes)) {
    u64 value = 0;
    std::memcpy(&value, access.region->data.get() + access.offsets[lane],
                std::min<u64>(access.form->size, sizeof value));
    use.values.add(value);
    use.offsets.add(access.offsets[lane]);
    if (has_lane(access.changed, lane)) use.replaced.add(access.warp.replaced[lane]);
  }
}

void OneValueCheck::on_run(const Warp& warp, u32 first, u32 end, LaneMask lanes) {
  for (const TestedLoad& load : program_->tested_loads) {
    for (const TestedLoad::Test& test : load.tests) {
      if (test.step < first || test.step >= end) continue;
      Few& others = compared_with_[test.step];
      for (const int lane : EachLane(others.are_many() ? 0 : lanes)) others.add(warp.get(test.other, lane));
    }
  }
}

const TestedLoad* OneValueCheck::tested(u32 load) const {
  const auto found = std::ranges::find(program_->tested_loads, load, &TestedLoad::load);
  return found != program_->tested_loads.end() ? &*found : nullptr;
}

bool OneValueCheck::may_excuse(const Race& race) const {
  const Race::Side& reader = reader_of(race);
  return is_active() && race.rule == Rule::DataRace && race.region->space == Space::Global && !reader.writes &&
         tested(reader.record.instruction) != nullptr;
}

bool OneValueCheck::tests_agree(const TestedLoad& load, u64 old_value, u64 new_value) const {
  const Instruction& reader = program_->code[load.load];
  const bool is_signed = ptx::is_signed(ptx::parse_type(reader.statement->modifiers.back()).value_or(ptx::Type::U64));
  return std::ranges::all_of(load.tests, [&](const TestedLoad::Test& test) {
    const auto others = compared_with_.find(test.step);
    if (others == compared_with_.end()) return true;
    const ptx::Statement& statement = *program_->code[test.step].statement;
    return !others->second.are_many() && std::ranges::all_of(others->second.values, [&](u64 other) {
      return standing(statement, old_value, other, reader.memory.size, is_signed) ==
             standing(statement, new_value, other, reader.memory.size, is_signed);
    });
  });
}

/// Whether it makes no difference which thread is the first to reach an element: each store to the region is one that
/// its own test guards, and any other only raises a flag.
bool OneValueCheck::only_claims(const Region& region) const {
  return std::ranges::all_of(uses_, [&](const auto& entry) {
    const auto& [where, use] = entry;
    const MemoryForm& form = program_->code[where.second].memory;
    if (!form.writes) return true;
    if (where.first == &region)
      return std::ranges::count(program_->tested_loads, where.second, &TestedLoad::guarded_store) > 0;
    return !form.reads && use.values.values.size() == 1 && use.offsets.values.size() == 1;
  });
}

bool OneValueCheck::is_harmless(const Race& race) const {
  const Region& region = *race.region;
  const auto first = uses_.lower_bound({&region, 0});
  const std::ranges::subrange own(first, uses_.upper_bound({&region, UINT32_MAX}));
  Few stored;
  Few replaced;
  for (const auto& [where, use] : own) {
    const Instruction& step = program_->code[where.second];
    const MemoryForm& form = step.memory;
    if (form.size != form.element_size || form.size != program_->code[first->first.second].memory.size) return false;
    if (!form.writes) continue;
    if (step.statement->opcode != "st") return false;
    for (const u64 value : use.values.values) stored.add(value);
    for (const u64 value : use.replaced.values) replaced.add(value);
  }
  if (stored.values.size() != 1 || replaced.are_many()) return false;
  const TestedLoad& load = *tested(reader_of(race).record.instruction);
  const auto reads_alike = [&](u64 old_value) { return tests_agree(load, old_value, stored.values[0]); };
  return std::ranges::all_of(replaced.values, reads_alike) || (load.guarded_store && only_claims(region));
}

}  // namespace pmpp::emulator
