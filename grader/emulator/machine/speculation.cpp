#include "emulator/machine/speculation.h"

#include <map>
#include <utility>

#include "emulator/machine/comparison.h"
#include "emulator/machine/phases.h"

namespace pmpp::emulator {
namespace {

/// What the steps that read a value do with it. The default is that there are none.
struct Fate {
  bool read = false;
  bool used = false;  ///< whichever way selects and guards go, but perhaps only beyond a branch
  bool used_before_a_branch = false;
  u64 settled_by_set = ~u64{0};  ///< the bits of which any one, if set, settles all that follows from the value
  u64 settled_by_clear = ~u64{0};

  void add(const Fate& other) {
    read |= other.read;
    used |= other.used;
    used_before_a_branch |= other.used_before_a_branch;
    settled_by_set &= other.settled_by_set;
    settled_by_clear &= other.settled_by_clear;
  }
};

constexpr Fate CERTAIN_USE = {true, true, true, 0, 0};

/// Finds the fate of every value, by going backwards through each straight run.
class Fates {
 public:
  explicit Fates(Program& program) : program_(program), fixed_(program.slots), later_runs_(program.slots, CERTAIN_USE) {
    constants_[0] = 0;
    for (const auto& [reg, value] : program.constants) constants_[reg.slot] = value;
    find_fixed_values();
  }

  /// Marks the loads by what is known of later runs, and learns more of those.
  void sweep() {
    std::vector<Fate> on_entry(program_.slots);
    for (std::size_t index = program_.code.size(); index-- > 0;) {
      visit(program_.code[index]);
      if (index > 0 && program_.code[index - 1].flow == Flow::Next) continue;
      for (const auto& [slot, fate] : this_run_) on_entry[slot].add(fate.here);
      this_run_.clear();
    }
    later_runs_ = std::move(on_entry);
  }

 private:
  /// Of a register's value, at the place that the sweep has reached.
  struct Pending {
    Fate here;
    bool overwritten = false;  ///< before the run ends
  };

  /// Those that are the same in every thread of every launch, such as the address of `tile[3]`.
  void find_fixed_values() {
    std::vector<int> writers(program_.slots);
    for (const Instruction& step : program_.code) {
      ++writers[step.result.slot];
      for (const Reg result : step.results) ++writers[result.slot];
    }
    for (const auto& [slot, value] : constants_) fixed_[slot] = true;
    for (const Instruction& step : program_.code) {
      if (step.is_pure() && writers[step.result.slot] == 1)
        fixed_[step.result.slot] = std::ranges::all_of(step.sources, [&](Reg source) { return fixed_[source.slot]; });
    }
  }

  const u64* constant(Reg reg) const {
    const auto found = constants_.find(reg.slot);
    return found != constants_.end() ? &found->second : nullptr;
  }

  /// The fate of what a step writes to a register.
  Fate take_result(const Instruction& step, Reg result) {
    Pending& pending = this_run_[result.slot];
    Fate fate = pending.here;
    if (const Fate& later = later_runs_[result.slot]; later.read && !pending.overwritten)
      fate.add({true, later.used, false, 0, 0});
    if (step.guard == 0) pending = {.overwritten = true};
    return fate;
  }

  void add_reader(const Instruction& step, Reg source, Fate fate, bool may_ignore) {
    if (source.slot == 0) return;
    if (may_ignore || (step.guard != 0 && step.flow == Flow::Next)) fate.used = fate.used_before_a_branch = false;
    this_run_[source.slot].here.add(fate);
  }

  void visit(Instruction& step) {
    step.is_pure() ? visit_pure(step) : visit_effect(step);
    if (step.guard != 0) this_run_[step.guard].here.add(CERTAIN_USE);
  }

  void visit_pure(Instruction& step) {
    const Fate result = take_result(step, step.result);
    const bool is_gate = step.logic == Logic::And || step.logic == Logic::Or;
    if (is_gate && result.read)
      step.logic_bits |= step.logic == Logic::And ? result.settled_by_clear : result.settled_by_set;
    step.can_discard = step.guard != 0;
    for (std::size_t i = 0; i < step.sources.size(); ++i) {
      Fate fate = {result.read, result.used, result.used_before_a_branch, 0, 0};
      if (i < 2) find_settling_bits(step, i, result, fate);
      const bool may_ignore = i < 2 && can_be_needless(step, i);
      step.can_discard |= may_ignore;
      add_reader(step, step.sources[i], fate, may_ignore);
    }
  }

  bool can_be_needless(const Instruction& step, std::size_t source) const {
    if (step.logic == Logic::Select) return true;
    const bool can_settle = step.logic == Logic::And || (step.logic == Logic::Or && step.logic_bits != 0);
    return can_settle && constant(step.sources[1 - source]) == nullptr;
  }

  /// nvcc makes `a == 0 && b == 0` into `(a | b) == 0`, and `a == -1 && b == -1` into `(a & b) == -1`.
  void find_settling_bits(const Instruction& step, std::size_t source, const Fate& result, Fate& fate) const {
    const u64* other = constant(step.sources[1 - source]);
    if (step.logic == Logic::Or) fate.settled_by_set = step.logic_bits;
    if (step.logic == Logic::And) fate.settled_by_clear = step.logic_bits;
    if (step.logic == Logic::And && other != nullptr) fate.settled_by_set = result.settled_by_set & *other;
    if (step.logic == Logic::Extension) {
      fate.settled_by_set = result.settled_by_set & step.logic_bits;
      fate.settled_by_clear = result.settled_by_clear & step.logic_bits;
    }
    if (step.taint != Taint::Comparison || source != 0 || other == nullptr) return;
    const auto outcomes = static_cast<u32>(*constant(step.sources[2]));
    for (u64 bit = 1; (bit & all_bits(step.sources[0])) != 0; bit <<= 1) {
      if (has_one_answer(step, {bit, ~bit}, {*other}, outcomes)) fate.settled_by_set |= bit;
      if (has_one_answer(step, {0, ~bit}, {*other}, outcomes)) fate.settled_by_clear |= bit;
    }
  }

  void visit_effect(Instruction& step) {
    MemoryForm& form = step.memory;
    // The compiler moves a load above a branch only if it can tell that the address is good.
    const bool can_be_hoisted = fixed_[step.sources[0].slot];
    const bool is_weak_load = step.flow == Flow::Next && form.reads && !form.writes && !form.strong;
    const bool can_race = form.space == Space::Generic || form.space == Space::Global || form.space == Space::Shared;
    form.unread = form.speculative = 0;
    for (std::size_t element = 0; element < step.results.size(); ++element) {
      const Fate fate = take_result(step, step.results[element]);
      if (!is_weak_load) continue;
      const bool may_be_discarded = !fate.used || (can_be_hoisted && !fate.used_before_a_branch);
      if (!fate.read) form.unread |= 1U << element;
      if (fate.read && may_be_discarded && can_race && !program_.is_trusted) form.speculative |= 1U << element;
    }
    // No compiler leaves a load of which nothing is read. Someone has asked for it in PTX.
    if (std::cmp_equal(std::popcount(form.unread), step.results.size())) form.unread = 0;
    take_result(step, step.result);
    step.can_discard = step.guard != 0 && step.flow == Flow::Next;
    for (const Reg source : step.sources) add_reader(step, source, CERTAIN_USE, false);
    for (const Reg value : step.values) add_reader(step, value, CERTAIN_USE, false);
  }

  Program& program_;
  std::map<u32, u64> constants_;  ///< by slot, as are the rest
  std::vector<bool> fixed_;
  std::vector<Fate> later_runs_;  ///< of what a run leaves in a register
  std::map<u32, Pending> this_run_;
};

/// Keeps a load from fetching the unread elements at its end.
void drop_overhang(Instruction& load) {
  MemoryForm& form = load.memory;
  while (form.unread != 0 && !load.results.empty() && (form.unread >> (load.results.size() - 1) & 1) != 0) {
    load.results.pop_back();
    form.overhang += form.element_size;
  }
}

/// The lanes in which a source of an `and` or an `or` settles the matter by itself.
template <class T>
LaneMask settling_lanes(Warp& warp, const Instruction& gate, Reg source) {
  const T* values = warp.lanes<T>(source);
  const auto bits = static_cast<T>(gate.logic_bits);
  const LaneMask settling =
      gate.logic == Logic::Or ? lanes_where([&](int lane) { return (values[lane] & bits) != 0; })
                              : lanes_where([&](int lane) { return (~values[lane] & bits) != 0 || values[lane] == 0; });
  return settling & ~warp.undefined(source);
}

}  // namespace

void mark_speculation(Program& program) {
  // The first sweep learns which registers each run reads, the second what it does with them, and the third what
  // that means for the loads of other runs.
  Fates fates(program);
  for (int sweep = 0; sweep < 3; ++sweep) fates.sweep();
  std::vector<Instruction>& code = program.code;
  std::ranges::for_each(code, drop_overhang);
  const auto is_speculative = [](const Instruction& step) { return step.memory.speculative != 0; };
  if (std::ranges::none_of(code, is_speculative)) return;
  // Following a value is slow, and needless where nothing could race with its load.
  const std::vector<bool> is_written = phases_that_write_shared(program);
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i].memory.space == Space::Shared && !is_written[i]) code[i].memory.speculative = 0;
  }
  if (std::ranges::none_of(code, is_speculative)) return;
  Instruction* first_of_run = code.data();
  for (Instruction& step : code) {
    if (step.can_discard) first_of_run->notes_discards = true;
    if (step.flow != Flow::Next) first_of_run = &step + 1;
  }
}

PMPP_VECTORISED Discard discard_at(Warp& warp, const Instruction& step, LaneMask lanes) {
  const auto& [a, b, condition, unused] = step.sources;
  if (step.logic == Logic::Select) {
    const u32* takes_first = warp.lanes<u32>(condition);
    const LaneMask first = lanes_where([&](int lane) { return takes_first[lane] != 0; });
    const LaneMask decided = ~warp.undefined(condition);
    return {&step, lanes, {~first & decided, first & decided}};
  }
  if (step.logic != Logic::And && step.logic != Logic::Or) return {&step, lanes};
  if (a.wide) return {&step, lanes, {settling_lanes<u64>(warp, step, b), settling_lanes<u64>(warp, step, a)}};
  return {&step, lanes, {settling_lanes<u32>(warp, step, b), settling_lanes<u32>(warp, step, a)}};
}

}  // namespace pmpp::emulator
