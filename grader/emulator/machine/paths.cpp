#include "emulator/machine/paths.h"

#include <utility>

#include "emulator/machine/barriers.h"
#include "emulator/machine/calls.h"
#include "emulator/machine/collectives.h"
#include "emulator/machine/instructions/async_copy.h"
#include "emulator/machine/speculation.h"
#include "emulator/machine/undefined.h"

namespace pmpp::emulator {
namespace {

using State = Path::State;

/// How many instructions a warp runs before another gets its turn.
constexpr u64 QUANTUM = 4096;

[[gnu::noinline]] void report_undefined_guard(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  report_undefined(warp, instruction, {instruction.guard}, lanes, Fault::Kind::UndefinedBranch);
}

/// Of these lanes, those for which the instruction's guard holds.
LaneMask pass_guard(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (instruction.guard == 0) return lanes;
  const LaneMask undefined = warp.undefined({instruction.guard}) & lanes;
  if (undefined != 0) report_undefined_guard(warp, instruction, undefined);
  const u32* predicate = warp.lanes<u32>({instruction.guard});
  const LaneMask holds = lanes_where([&](int lane) { return predicate[lane] != 0; });
  return lanes & (instruction.guard_negated ? ~holds : holds);
}

[[gnu::always_inline]] inline void run_step(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (instruction.is_pure()) {
    const auto& [a, b, c, d] = instruction.sources;
    if (((warp.undefined(a) | warp.undefined(b) | warp.undefined(c) | warp.undefined(d)) & lanes) != 0)
      return run_tainted(warp, instruction, lanes);
    warp.define(instruction.result, lanes);
  }
  instruction.run(warp, instruction, lanes);
}

/// False, with nothing done, if one of its inputs is undefined.
[[gnu::always_inline]] inline bool run_stretch(Warp& warp, const Program& program, const Stretch& stretch,
                                               LaneMask lanes) {
  Validity* const validity = warp.validity.data();
  LaneMask undefined = 0;
#pragma GCC unroll 1
  for (const u32 slot : stretch.inputs) undefined |= validity[slot].undefined;
  if ((undefined & lanes) != 0) return false;
  if (lanes == ALL_LANES) {
#pragma GCC unroll 1
    for (const u32 slot : stretch.outputs) validity[slot].undefined = 0;
  } else {
#pragma GCC unroll 1
    for (const u32 slot : stretch.outputs) validity[slot].undefined &= ~lanes;
  }
  const Instruction* const code = program.code.data();
  for (const Stretch::Task& task : stretch.tasks) task.run(warp, code[task.step], lanes | task.also);
  return true;
}

/// Runs up to the next instruction that steers, and returns that.
template <bool NotesDiscards, bool IsStepped = false>
const Instruction& run_straight(Warp& warp, const Instruction* instruction, LaneMask path_lanes) {
  const Program& program = warp.launch.program;
  for (; instruction->flow == Flow::Next; ++instruction) {
    if (!IsStepped && instruction->stretch != 0 && !(NotesDiscards && warp.has_speculated)) {
      const Stretch& stretch = program.stretches[instruction->stretch - 1];
      if (run_stretch(warp, program, stretch, path_lanes)) instruction += stretch.steps;
      if (instruction->flow != Flow::Next) break;
    }
    const LaneMask lanes = pass_guard(warp, *instruction, path_lanes);
    if (NotesDiscards && warp.has_speculated && instruction->can_discard)
      warp.discards.push_back(discard_at(warp, *instruction, lanes));
    if (lanes == 0) continue;
    if (IsStepped) warp.launch.machine.stepper->before_step(warp, *instruction, lanes);
    run_step(warp, *instruction, lanes);
    if (IsStepped) warp.launch.machine.stepper->after_step(warp, *instruction, lanes);
  }
  return *instruction;
}

const Instruction& run_noting_discards(Warp& warp, const Instruction* first, LaneMask lanes) {
  warp.discards.clear();
  return run_straight<true>(warp, first, lanes);
}

[[gnu::noinline]] const Instruction& run_stepped(Warp& warp, const Instruction* first, LaneMask lanes) {
  if (first->notes_discards) warp.discards.clear();
  const Instruction& last = first->notes_discards ? run_straight<true, true>(warp, first, lanes)
                                                  : run_straight<false, true>(warp, first, lanes);
  if (last.flow != Flow::Collective) warp.launch.machine.stepper->before_step(warp, last, lanes);
  return last;
}

/// Lanes in a deeper call go first, and then those of lowest rank: the others are ahead, and wait to be caught up.
u64 order_of(const Warp& warp, const Path& path) {
  return u64{~warp.launch.chains[path.chain].depth} << 32 | warp.launch.program.code[path.next].rank;
}

/// Moves the ready path that should run next to the front, together with all lanes at the same place.
bool choose_path(Warp& warp) {
  std::vector<Path>& paths = warp.paths;
  if (paths.size() == 1) return paths[0].state == State::Ready;
  Path* best = nullptr;
  for (Path& path : paths) {
    if (path.state == State::Ready && (best == nullptr || order_of(warp, path) < order_of(warp, *best))) best = &path;
  }
  if (best == nullptr) return false;
  if (best != paths.data()) std::swap(*best, paths[0]);
  for (std::size_t i = paths.size() - 1; i > 0; --i) {
    if (paths[i].next != paths[0].next || paths[i].chain != paths[0].chain || paths[i].state == State::AtBarrier)
      continue;
    paths[0].lanes |= paths[i].lanes;
    paths[i] = paths.back();
    paths.pop_back();
  }
  return true;
}

/// Leaves only `staying` on the front path. The other lanes go on by themselves, from `next`.
void split(Warp& warp, LaneMask staying, u32 next, State state = State::Ready) {
  const LaneMask leaving = warp.paths[0].lanes & ~staying;
  if (leaving == 0) return;
  warp.paths[0].lanes = staying;
  // Lanes that leave a loop one by one wait as one path, or each turn of the loop would have to look through them all.
  const u32 chain = warp.paths[0].chain;
  Path& last = warp.paths.back();
  if (warp.paths.size() > 1 && state == State::Ready && last.state == state && last.next == next &&
      last.chain == chain) {
    last.lanes |= leaving;
  } else {
    warp.paths.push_back({.next = next, .lanes = leaving, .chain = chain, .state = state});
  }
}

/// Keeps the lanes that agree with the first on a register's value. The others come back to this instruction.
u64 split_by_value(Warp& warp, const Instruction& instruction) {
  const Path& path = warp.paths[0];
  const Reg reg = instruction.sources[0];
  const LaneMask undefined = warp.undefined(reg) & path.lanes;
  if (undefined != 0) report_undefined(warp, instruction, reg, undefined, Fault::Kind::UndefinedBranch);
  const u64 value = warp.get(reg, first_lane(path.lanes));
  split(warp, path.lanes & lanes_where([&](int lane) { return warp.get(reg, lane) == value; }), path.next);
  return value;
}

void exit_path(Warp& warp) {
  if (!warp.copies.empty()) finish_copies(warp, warp.paths[0].lanes);
  warp.live &= ~warp.paths[0].lanes;
  warp.paths.erase(warp.paths.begin());
  for (Path& path : warp.paths) {
    if (path.state == State::AtCollective) path.state = State::Ready;
  }
}

void meet_at_collective(Warp& warp, const Instruction& instruction) {
  if (warp.paths.size() > 1) {
    const Path here = warp.paths[0];
    const auto joins = [&](const Path& other) {
      return other.state == State::AtCollective && other.next == here.next && other.chain == here.chain;
    };
    for (const Path& other : warp.paths) warp.paths[0].lanes |= joins(other) ? other.lanes : 0;
    std::erase_if(warp.paths, joins);
  }
  const LaneMask ran = run_collective(warp, instruction, warp.paths[0].lanes);
  if (ran == 0) {
    warp.paths[0].state = State::AtCollective;
    return;
  }
  split(warp, ran, warp.paths[0].next, State::AtCollective);
  ++warp.paths[0].next;
}

/// Carries out any steering instruction but a jump, for the front path.
[[gnu::noinline]] void steer(Warp& warp, const Instruction& instruction) {
  switch (instruction.flow) {
    case Flow::Table: {
      const u64 choice = std::min<u64>(split_by_value(warp, instruction), instruction.targets.size() - 1);
      warp.paths[0].next = instruction.targets[choice];
      break;
    }
    case Flow::Call:
      split_by_value(warp, instruction);
      enter_routine(warp, warp.paths[0], instruction);
      break;
    case Flow::Return: leave_routine(warp, warp.paths[0]); break;
    case Flow::Barrier: arrive_at_barrier(warp, warp.paths[0], instruction); break;
    case Flow::Collective: meet_at_collective(warp, instruction); break;
    default: exit_path(warp);
  }
}

void count_run(Warp& warp, const Instruction& first, const Instruction& last, LaneMask lanes) {
  Launch& launch = warp.launch;
  const u32 length = last.ordinal + u32{last.counted} - first.ordinal;
  const u32 start = first.index;
  const u32 end = last.index + 1;
  const int active = std::popcount(lanes);
  RunChange* const changes = launch.run_changes.data();
  changes[start] = {changes[start].warps + 1, changes[start].lanes + active};
  changes[end] = {changes[end].warps - 1, changes[end].lanes - active};
  launch.longest_warp = std::max(launch.longest_warp, warp.executed += length);
  launch.machine.executed += std::max(length, 1U);
  launch.machine.last_step = last.index;
  for (Observer* observer : ++warp.runs > EARLY_RUNS ? warp.block.hearing_late_runs : warp.block.hearing_runs)
    observer->on_run(warp, start, end, lanes);
}

bool has_a_ready_path(Warp& warp) {
  return choose_path(warp) || (warp.paths.size() > 1 && run_scattered_collective(warp) && choose_path(warp));
}

PMPP_VECTORISED Turn run_paths(Warp& warp, bool only_one_run = false) {
  Machine& machine = warp.launch.machine;
  const Instruction* code = warp.launch.program.code.data();
  const u64 turn_ends = machine.executed + QUANTUM;
  Turn turn = Turn::Idle;
  bool spun = false;
  bool goes_round = false;  // The front path is back where it was chosen, and would be chosen again.
  while (!(only_one_run && turn == Turn::Worked) && (std::exchange(goes_round, false) || has_a_ready_path(warp))) {
    const u32 start = warp.paths[0].next;
    const LaneMask lanes = warp.paths[0].lanes;
    warp.chain = warp.paths[0].chain;
    const Instruction* first = code + start;
    const Instruction& last = machine.stepper != nullptr ? run_stepped(warp, first, lanes)
                              : first->notes_discards    ? run_noting_discards(warp, first, lanes)
                                                         : run_straight<false>(warp, first, lanes);
    const u32 at = last.index;
    count_run(warp, *first, last, lanes);
    turn = Turn::Worked;

    const LaneMask taken = pass_guard(warp, last, lanes);
    if (taken == 0) {
      warp.paths[0].next = at + 1;
      continue;
    }
    split(warp, taken, at + 1);
    warp.paths[0].next = last.flow == Flow::Jump ? last.target : at;
    if (last.flow != Flow::Jump) steer(warp, last);
    const bool loops = last.flow == Flow::Jump ? code[last.target].rank <= last.rank : last.flow == Flow::Table;
    if (!loops) continue;
    // Stepping aside lets lanes that are ahead run on alone, so it is only for a loop that may be waiting for them.
    if (warp.spinning || (warp.polled && machine.executed >= turn_ends)) {
      spun |= warp.spinning;
      warp.spinning = false;
      warp.paths[0].state = State::Yielded;
    } else if (machine.executed >= turn_ends) {
      return Turn::Worked;
    } else {
      goes_round = last.flow == Flow::Jump && last.target == start && code[at + 1].rank > first->rank;
    }
  }
  return spun ? Turn::Spun : turn;
}

void begin_turn(Warp& warp) {
  warp.polled = false;
  for (Path& path : warp.paths) {
    if (path.state == State::Yielded) path.state = State::Ready;
  }
}

/// Runs the front path until it has done something that another thread could see, or has steered.
Turn step_front_path(Warp& warp) {
  Path& path = warp.paths[0];
  const std::vector<Instruction>& code = warp.launch.program.code;
  warp.chain = path.chain;
  while (code[path.next].flow == Flow::Next) {
    const Instruction& step = code[path.next++];
    warp.launch.machine.executed += step.counted ? 1 : 0;
    const LaneMask lanes = pass_guard(warp, step, path.lanes);
    if (lanes != 0 && step.is_pure()) warp.define(step.result, lanes);
    if (lanes != 0) step.run(warp, step, lanes);
    if (!step.is_pure()) return Turn::Worked;
  }
  return run_paths(warp, true);
}

}  // namespace

Turn run_warp(Warp& warp) {
  begin_turn(warp);
  return warp.paths.empty() ? Turn::Idle : run_paths(warp);
}

Turn run_in_lockstep(Block& block) {
  const Launch& launch = block.warps.front().launch;
  const u64 turn_ends = launch.machine.executed + QUANTUM * block.warps.size();
  for (Warp& warp : block.warps) begin_turn(warp);
  Turn turn = Turn::Idle;
  for (std::vector<Warp*> hindmost; launch.machine.executed < turn_ends; hindmost.clear()) {
    u64 least = ~u64{0};
    for (Warp& warp : block.warps) {
      if (warp.paths.empty() || !has_a_ready_path(warp)) continue;
      const u64 order = order_of(warp, warp.paths[0]);
      if (order < least) hindmost.clear();
      least = std::min(least, order);
      if (order == least) hindmost.push_back(&warp);
    }
    if (hindmost.empty()) break;
    for (Warp* warp : hindmost) {
      const Turn step = step_front_path(*warp);
      if (turn != Turn::Spun) turn = step;
    }
  }
  return turn;
}

}  // namespace pmpp::emulator
