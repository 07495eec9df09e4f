#include "emulator/checks/signal_order.h"

#include "emulator/machine/state.h"

namespace pmpp::emulator {

// The top bit keeps these apart from the keys of threads. An address is a multiple of 8, and a thread's number is
// small.
u64 key_of(const Signal& signal) {
  const u32 place = signal.kind == Signal::Kind::Mbarrier ? signal.place / 8 : signal.place;
  return u64{1} << 63 | static_cast<u64>(signal.kind) << 61 | u64{signal.owner->index} << 29 | place;
}

void SignalOrder::on_block_begin(const Block& block) {
  if (by_seat_.size() <= block.seat) by_seat_.resize(block.seat + 1);
  by_seat_[block.seat].clear();
}

void SignalOrder::on_release(const Warp& warp, LaneMask lanes, const Signal& signal, bool is_relaxed) {
  BlockOrder& order = races_.order_of(warp.block);
  Series& series = series_of(signal);
  // Nobody can tell so many phases apart, and a loop that never waits must not use up the memory.
  constexpr std::size_t MOST_AHEAD = 64;
  if (series.coming.size() > MOST_AHEAD) series.passed.join(series.coming.extract(series.coming.begin()).mapped());
  Clock& coming = series.coming[signal.count];
  if (!is_relaxed) return coming.join(order.snapshot(warp.index, lanes));
  for (const int lane : EachLane(lanes)) coming.join(order.fenced(warp.thread(lane), Scope::Block));
}

void SignalOrder::on_acquire(const Warp& warp, LaneMask lanes, const Signal& signal) {
  auto& [passed, coming] = series_of(signal);
  for (; !coming.empty() && coming.begin()->first <= signal.count; coming.erase(coming.begin()))
    passed.join(coming.begin()->second);
  Clock learnt(key_of(signal), signal.count);
  learnt.join(passed);
  races_.order_of(warp.block).acquire(warp.index, lanes, learnt);
}

}  // namespace pmpp::emulator
