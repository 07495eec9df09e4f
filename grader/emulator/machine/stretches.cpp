#include "emulator/machine/stretches.h"

#include <utility>

#include "emulator/machine/blocks.h"
#include "emulator/machine/phases.h"

namespace pmpp::emulator {
namespace {

/// Each takes room in every resident warp.
constexpr u32 MOST_HABITS = 128;

std::vector<Reg> read_by(const Instruction& step) {
  std::vector<Reg> regs = step.values;
  regs.insert(regs.end(), step.sources.begin(), step.sources.end());
  regs.push_back({step.guard});
  return regs;
}

std::vector<Reg> written_by(const Instruction& step) {
  std::vector<Reg> regs = step.results;
  if (step.result.slot != 0) regs.push_back(step.result);
  return regs;
}

class Planner {
 public:
  explicit Planner(Program& program) : program_(program), code_(program.code), slots_(program.slots) {}

  void plan() {
    for (const Instruction& step : code_) {
      for (const Reg reg : written_by(step)) ++slots_[reg.slot].writers;
    }
    slots_[0] = {.is_fixed = true, .is_always_defined = true};
    for (const auto& [reg, value] : program_.constants) slots_[reg.slot] = slots_[0];
    for (const auto& [reg, special] : program_.specials)
      slots_[reg.slot] = {.is_fixed = !differs_between_blocks(special), .is_always_defined = true};
    for (u32 index = 0; index < code_.size();) index = can_join(code_[index]) ? gather(index) : pass_over(index);
    for (u32 index = 0; index < code_.size(); ++index) {
      if (code_[index].stretch == 0) continue;
      Stretch& stretch = program_.stretches[code_[index].stretch - 1];
      assign_tasks(stretch, index);
      // A step that stands alone is quicker to check by itself.
      if (stretch.steps == 1 && !stretch.tasks.empty()) code_[index].stretch = 0;
    }
    number_habits();
  }

 private:
  struct SlotUse {
    u32 writers = 0;
    u32 last_seen_in = 0;   ///< a stretch's number
    bool is_fixed = false;  ///< it has the same value whenever it is defined, in all the blocks that take one seat
    bool is_always_defined = false;  ///< wherever a later step reads it
    bool outlives_a_stretch = false;
  };

  bool has_fixed_results(const Instruction& step) const {
    return (step.loads_an_argument ||
            std::ranges::all_of(step.sources, [&](Reg reg) { return slots_[reg.slot].is_fixed; })) &&
           std::ranges::all_of(written_by(step), [&](Reg reg) { return slots_[reg.slot].writers == 1; });
  }

  bool can_join(const Instruction& step) const {
    return step.flow == Flow::Next && step.guard == 0 &&
           (step.is_pure() || (step.loads_an_argument && has_fixed_results(step)));
  }

  /// Such a step may read its results too, as an accumulator is read.
  u32 pass_over(u32 index) {
    for (const std::vector<Reg>& regs : {read_by(code_[index]), written_by(code_[index])}) {
      for (const Reg reg : regs) slots_[reg.slot].outlives_a_stretch = true;
    }
    return index + 1;
  }

  u32 gather(u32 first) {
    Stretch& stretch = program_.stretches.emplace_back();
    const auto number = static_cast<u32>(program_.stretches.size());
    code_[first].stretch = number;
    for (; can_join(code_[first + stretch.steps]); ++stretch.steps) {
      const Instruction& step = code_[first + stretch.steps];
      for (const Reg source : step.sources) {
        SlotUse& use = slots_[source.slot];
        if (std::exchange(use.last_seen_in, number) == number) continue;
        use.outlives_a_stretch = true;
        if (!use.is_always_defined) stretch.inputs.push_back(source.slot);
      }
      const bool is_fixed = has_fixed_results(step);
      if (is_fixed) program_.preparations.push_back(first + stretch.steps);
      for (const Reg result : written_by(step)) {
        slots_[result.slot].last_seen_in = number;
        slots_[result.slot].is_fixed = is_fixed;
        // Every thread starts with this stretch.
        slots_[result.slot].is_always_defined =
            first == 0 && stretch.inputs.empty() && slots_[result.slot].writers == 1;
      }
    }
    return first + stretch.steps;
  }

  void assign_tasks(Stretch& stretch, u32 first) const {
    for (u32 index = first; index < first + stretch.steps; ++index) {
      const Instruction& step = code_[index];
      bool is_fixed = false;
      for (const Reg result : written_by(step)) {
        is_fixed = slots_[result.slot].is_fixed;
        if (slots_[result.slot].outlives_a_stretch) stretch.outputs.push_back(result.slot);
      }
      const bool spares_idle_lanes = slots_[step.result.slot].outlives_a_stretch || !step.takes_idle_lanes;
      if (!is_fixed) stretch.tasks.push_back({step.run, index, spares_idle_lanes ? 0 : ALL_LANES});
    }
    std::ranges::sort(stretch.outputs);
    stretch.outputs.erase(std::unique(stretch.outputs.begin(), stretch.outputs.end()), stretch.outputs.end());
  }

  void number_habits() {
    const auto qualifies = [&](const Instruction& step) {
      const MemoryForm& form = step.memory;
      return step.flow == Flow::Next && form.space == Space::Shared && !form.writes && !form.strong &&
             form.speculative == 0 && slots_[step.sources[0].slot].is_fixed && step.inner != nullptr;
    };
    if (!has_certain_phases(program_) || std::ranges::none_of(code_, qualifies)) return;
    const std::vector<bool> is_written = phases_that_write_shared(program_);
    for (u32 index = 0; index < code_.size() && program_.habits < MOST_HABITS; ++index) {
      if (is_written[index] || !qualifies(code_[index])) continue;
      code_[index].habit = ++program_.habits;
      code_[index].run = code_[index].inner;
    }
  }

  Program& program_;
  std::vector<Instruction>& code_;
  std::vector<SlotUse> slots_;
};

}  // namespace

void plan_stretches(Program& program) { Planner(program).plan(); }

}  // namespace pmpp::emulator
