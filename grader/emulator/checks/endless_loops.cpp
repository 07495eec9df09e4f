#include "emulator/checks/endless_loops.h"

#include <algorithm>

namespace pmpp::emulator {

void EndlessLoops::on_run(const Warp& warp, u32 first, u32, LaneMask lanes) {
  if (warp.runs == EARLY_RUNS + 1) {
    if (watches_.size() <= warp.block.seat) watches_.resize(warp.block.seat + 1);
    watches_[warp.block.seat].resize(warp.block.warps.size());
    watches_[warp.block.seat][warp.index] = {};
  }
  Watch& watch = watches_[warp.block.seat][warp.index];
  const Program& program = warp.launch.program;
  if (loop_at_.empty()) {
    loop_at_.resize(program.code.size());
    for (const Loop& loop : program.loops) loop_at_[loop.head] = loop.is_self_contained ? &loop : nullptr;
  }
  const auto value = [&](Reg reg) { return warp.get(reg, watch.lane); };
  if (watch.loop != nullptr && has_lane(lanes, watch.lane)) {
    const Instruction& latch = program.code[watch.loop->latch];
    const u32 rank = program.code[first].rank;
    if (warp.chain != watch.chain || rank < program.code[watch.loop->head].rank || rank > latch.rank) {
      watch.loop = nullptr;
    } else if (first == watch.loop->head && std::ranges::equal(watch.loop->deciders, watch.values, {}, value)) {
      abort_launch({.kind = Fault::Kind::EndlessLoop, .warp = warp, .lane = watch.lane, .instruction = latch});
    }
  }
  const bool is_stale = warp.runs > 2 * watch.noted_at;
  if (loop_at_[first] == nullptr || (watch.loop != nullptr && !is_stale)) return;
  if (is_stale) watch.noted_at = warp.runs;
  watch.loop = loop_at_[first];
  watch.chain = warp.chain;
  watch.lane = first_lane(lanes);
  watch.values.resize(watch.loop->deciders.size());
  std::ranges::transform(watch.loop->deciders, watch.values.begin(), value);
}

}  // namespace pmpp::emulator
