#include "emulator/machine/idioms.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "emulator/ptx/syntax.h"

namespace pmpp::emulator {
namespace {

/// How far before an atomic its first look may be.
constexpr std::size_t LOOK_BACK = 12;

bool is_plain_load(const Instruction& instruction) {
  const MemoryForm& form = instruction.memory;
  return form.reads && !form.writes && !form.strong && instruction.results.size() == 1;
}

bool same_address(const Instruction& a, const Instruction& b) {
  return a.sources[0].slot == b.sources[0].slot && a.offset == b.offset && a.memory.size == b.memory.size;
}

using Writers = std::multimap<u32, Instruction*>;

/// Follows moves and conversions back from the value that a compare-and-swap expects.
void mark_seeds(const Writers& writers, Reg expected, u8 size) {
  std::set<u32> seen;
  for (std::vector<u32> open = {expected.slot}; !open.empty();) {
    const u32 slot = open.back();
    open.pop_back();
    if (!seen.insert(slot).second) continue;
    for (auto [writer, end] = writers.equal_range(slot); writer != end; ++writer) {
      Instruction& instruction = *writer->second;
      if (is_plain_load(instruction) && instruction.memory.size == size) instruction.memory.strong = true;
      if (instruction.family == Family::MoveOrConversion) open.push_back(instruction.sources[0].slot);
    }
  }
}

/// The slot of which a register is only a copy.
u32 original_of(const Writers& writers, Reg reg) {
  for (std::size_t steps = 0; steps < writers.size() && writers.count(reg.slot) == 1; ++steps) {
    const Instruction& writer = *writers.find(reg.slot)->second;
    if (writer.family != Family::MoveOrConversion) break;
    reg = writer.sources[0];
  }
  return reg.slot;
}

std::optional<u64> constant_in(const Program& program, u32 slot) {
  const auto found = std::ranges::find(program.constants, slot, [](const auto& one) { return one.first.slot; });
  return found != program.constants.end() ? std::optional(found->second) : std::nullopt;
}

/// `rest` is what follows the addition.
void mark_clamps(const Writers& writers, const Program& program, const Instruction& add, std::span<Instruction> rest) {
  const auto test = std::ranges::find_if(rest, [&](const Instruction& one) {
    return one.family == Family::Comparison && original_of(writers, one.sources[0]) == add.result.slot;
  });
  if (test == rest.end() || contains(test->text, ".eq") || contains(test->text, ".ne")) return;
  const u32 limit = original_of(writers, test->sources[1]);
  const auto is_alike = [&](u32 a, u32 b, u64 slack) {
    const std::optional<u64> x = constant_in(program, a), y = constant_in(program, b);
    return a == b || (x && y && *x - *y <= slack);
  };
  for (Instruction& store : rest) {
    if (!store.memory.writes || store.memory.reads || store.values.size() != 1) continue;
    const bool is_counter = store.memory.size == add.memory.size && store.offset == add.offset &&
                            is_alike(original_of(writers, store.sources[0]), original_of(writers, add.sources[0]), 0);
    // The compiler writes `k >= LIMIT` as `k > LIMIT - 1`.
    if (is_counter && is_alike(original_of(writers, store.values[0]), limit, 1)) store.memory.strong = true;
  }
}

/// Unoptimised code calls a function for each atomic. This is its name, or "".
std::string_view atomic_called_by(const Instruction& call) {
  if (call.flow != Flow::Call) return "";
  for (const ptx::Operand& operand : call.statement->operands) {
    if (contains(operand.name, "_INTERNAL_") && contains(operand.name, "atomic")) return operand.name;
  }
  return "";
}

/// `before` ends with the stores of the call's arguments.
void mark_looks_before_call(const Writers& writers, const Instruction& call, std::string_view name,
                            std::span<Instruction> before) {
  std::vector<const Instruction*> passed;
  for (auto one = before.rbegin(); one != before.rend() && passed.size() < call.arguments.size(); ++one) {
    if (passes_a_parameter(*one) && one->values.size() == 1) passed.insert(passed.begin(), &*one);
  }
  if (passed.size() < 2) return;
  if (contains(name, "atomicCAS")) return mark_seeds(writers, passed[1]->values[0], passed[1]->memory.size);
  if (!contains(name, "atomicMax") && !contains(name, "atomicMin")) return;
  for (Instruction& load : before) {
    if (is_plain_load(load) && original_of(writers, load.sources[0]) == original_of(writers, passed[0]->values[0]))
      load.memory.strong = true;
  }
}

}  // namespace

void mark_idioms(std::span<Instruction> code, const Routine& routine, const Program& program) {
  const auto is_atomic = [](const Instruction& one) { return one.memory.reads && one.memory.writes; };
  if (std::ranges::none_of(code, is_atomic) && std::ranges::count(code, Flow::Call, &Instruction::flow) == 0) return;
  std::set<u32> named;
  for (const Reg reg : routine.registers) named.insert(reg.slot);
  std::map<u32, int> uses;
  Writers writers;
  for (Instruction& instruction : code) {
    for (const Reg reg : instruction.sources) ++uses[reg.slot];
    for (const Reg reg : instruction.values) ++uses[reg.slot];
    const u32 written = instruction.results.empty() ? instruction.result.slot : instruction.results[0].slot;
    if (named.contains(written)) writers.emplace(written, &instruction);
  }
  for (std::size_t i = 0; i < code.size(); ++i) {
    Instruction& atomic = code[i];
    if (const std::string_view name = atomic_called_by(atomic); !name.empty())
      mark_looks_before_call(writers, atomic, name, code.first(i));
    if (!is_atomic(atomic)) continue;
    if (named.contains(atomic.result.slot) && !uses.contains(atomic.result.slot)) atomic.memory.result_used = false;
    if (atomic.family == Family::CompareAndSwap) mark_seeds(writers, atomic.sources[1], atomic.memory.size);
    if (atomic.family == Family::AtomicAdd) {
      mark_clamps(writers, program, atomic, code.subspan(i + 1));
      continue;
    }
    for (std::size_t j = i - std::min(i, LOOK_BACK); j + 2 < i; ++j) {
      const bool only_tested =
          is_plain_load(code[j]) && uses[code[j].results[0].slot] == 1 && code[j + 1].family == Family::Comparison;
      if (only_tested && same_address(code[j], atomic)) code[j].memory.strong = true;
    }
  }
}

}  // namespace pmpp::emulator
