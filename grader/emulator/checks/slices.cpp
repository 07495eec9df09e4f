#include "emulator/checks/slices.h"

#include <set>

namespace pmpp::emulator {
namespace {

/// The step that last set a temporary, or else every step that sets the register.
std::vector<const Instruction*> setters(const Program& program, Reg reg, const Instruction* user) {
  for (const Instruction* step = user; step != nullptr && step != program.code.data();) {
    if ((--step)->statement != user->statement) break;
    if (step->writes(reg)) return {step};
  }
  std::vector<const Instruction*> all;
  for (const Instruction& step : program.code) {
    if (step.writes(reg)) all.push_back(&step);
  }
  return all;
}

}  // namespace

const Instruction* load_behind(const Program& program, Reg reg) {
  constexpr std::size_t MOST_STEPS = 200;
  std::set<const Instruction*> seen;
  std::vector<std::pair<Reg, const Instruction*>> open = {{reg, nullptr}};
  for (std::size_t next = 0; next < open.size() && seen.size() < MOST_STEPS; ++next) {
    if (open[next].first.slot == 0) continue;
    for (const Instruction* step : setters(program, open[next].first, open[next].second)) {
      const Space space = step->memory.space;
      if (step->memory.reads && (space == Space::Global || space == Space::Generic)) return step;
      if (!step->is_pure() || !seen.insert(step).second) continue;
      for (const Reg source : step->sources) open.emplace_back(source, step);
    }
  }
  return nullptr;
}

bool loads_a_callee(const Program& program, const Instruction& load) {
  return std::ranges::any_of(program.code, [&](const Instruction& step) {
    return step.flow == Flow::Call && load_behind(program, step.sources[0]) == &load;
  });
}

}  // namespace pmpp::emulator
