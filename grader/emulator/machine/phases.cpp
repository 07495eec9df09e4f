#include "emulator/machine/phases.h"

#include <map>

#include "emulator/machine/barriers.h"

namespace pmpp::emulator {
namespace {

bool holds_whole_block(const Instruction& step) {
  return step.flow == Flow::Barrier && step.guard == 0 && step.sources[1].slot == 0 &&
         barrier_kind(step) != BarrierKind::Arrive;
}

bool may_write_shared(const Instruction& step) {
  const MemoryForm& form = step.memory;
  // A step that names no memory may be the wait at which a `cp.async` lands.
  const bool is_opaque = step.flow == Flow::Next && !step.is_pure() && form.size == 0;
  return is_opaque || (form.writes && (form.space == Space::Shared || form.space == Space::Generic));
}

}  // namespace

bool has_certain_phases(const Program& program) {
  const auto may_be_split = [](const Instruction& step) {
    return step.flow == Flow::Barrier &&
           (!holds_whole_block(step) || !step.site.exact || (step.mode & BARRIER_UNALIGNED) != 0);
  };
  return !program.signals && !program.works_asynchronously && program.dynamic_shared_names.size() <= 1 &&
         std::ranges::none_of(program.code, may_be_split);
}

std::vector<bool> phases_that_write_shared(const Program& program) {
  const std::vector<Instruction>& code = program.code;
  // A function's phases are those of its callers.
  if (program.routines.size() > 1) return std::vector<bool>(code.size(), true);
  std::vector<std::vector<u32>> neighbours(code.size());
  const auto connect = [&](u32 a, u32 b) {
    neighbours[a].push_back(b);
    neighbours[b].push_back(a);
  };
  std::map<int, u32> after_barrier;
  std::vector<u32> open;
  for (u32 index = 0; index < code.size(); ++index) {
    if (holds_whole_block(code[index])) {
      // Threads may meet at different copies of one line's barrier.
      connect(index + 1, after_barrier.try_emplace(code[index].site.line, index + 1).first->second);
    } else {
      for (const u32 next : successors(code, index)) connect(index, next);
    }
    if (may_write_shared(code[index])) open.push_back(index);
  }
  std::vector<bool> writes(code.size());
  while (!open.empty()) {
    const u32 index = open.back();
    open.pop_back();
    if (writes[index]) continue;
    writes[index] = true;
    open.insert(open.end(), neighbours[index].begin(), neighbours[index].end());
  }
  return writes;
}

}  // namespace pmpp::emulator
