#include "emulator/checks/block_order.h"

namespace pmpp::emulator {
namespace {

// A clock's time for a block or a warp holds for all its threads.
u64 thread_key(u32 block, u32 warp, int lane) { return u64{block} << 12 | (warp * WARP_SIZE + lane); }
u64 warp_key(u32 block, u32 warp) { return u64{block} << 12 | 1024 | warp; }
u64 block_key(u32 block) { return u64{block} << 12 | 2048; }

}  // namespace

void BlockOrder::Knowledge::join(const Knowledge& other) {
  known.join(other.known);
  known_if_fenced.join(other.known_if_fenced);
  fenced_for_block.join(other.fenced_for_block);
  fenced_for_device.join(other.fenced_for_device);
}

void BlockOrder::begin(u32 block, std::size_t warps) {
  block_ = block;
  last_barrier_ = ++now_;
  warps_.resize(warps);
  has_knowledge_ = false;
  common_ = {};
  own_.clear();
}

bool BlockOrder::covers(const Clock& clock, const AccessRecord& earlier, int lane) {
  return !clock.empty() && (earlier.time < clock.at(block_key(earlier.block)) ||
                            earlier.time < clock.at(warp_key(earlier.block, earlier.warp)) ||
                            earlier.time < clock.at(thread_key(earlier.block, earlier.warp, lane)));
}

Order BlockOrder::order_by_flags(const AccessRecord& earlier, int earlier_lane, u32 thread) const {
  const auto in = [&](Clock Knowledge::* which) {
    return covers(common_.*which, earlier, earlier_lane) ||
           (!own_.empty() && covers(own_[thread].*which, earlier, earlier_lane));
  };
  if (in(&Knowledge::known)) return Order::HappensBefore;
  return in(&Knowledge::known_if_fenced) ? Order::IfReaderFenced : Order::Unordered;
}

BlockOrder::Knowledge& BlockOrder::own(u32 thread) {
  has_knowledge_ = true;
  own_.resize(warps_.size() * WARP_SIZE);
  return own_[thread];
}

void BlockOrder::sync_block() {
  last_barrier_ = ++now_;
  for (const Knowledge& one : own_) common_.join(one);
  own_.clear();
}

void BlockOrder::sync_warp(u32 warp, LaneMask lanes, bool whole_warp) {
  WarpOrder& order = warps_[warp];
  ++now_;
  if (whole_warp) {
    order.all_met = now_;
  } else {
    order.some_met.resize(WARP_SIZE);
    Lanes<u32> joint{};
    for (const int lane : EachLane(lanes)) {
      for (int other = 0; other < WARP_SIZE; ++other)
        joint[other] = std::max(joint[other], order.some_met[lane][other]);
    }
    for (const int lane : EachLane(lanes)) joint[lane] = now_;
    for (const int lane : EachLane(lanes)) order.some_met[lane] = joint;
  }
  if (own_.empty()) return;
  Knowledge joint;
  for (const int lane : EachLane(lanes)) joint.join(own_[warp * WARP_SIZE + lane]);
  for (const int lane : EachLane(lanes)) own_[warp * WARP_SIZE + lane] = joint;
}

Clock BlockOrder::snapshot(u32 warp, LaneMask lanes) {
  const WarpOrder& order = warps_[warp];
  ++now_;
  Clock local(block_key(block_), last_barrier_);
  local.join(Clock(warp_key(block_, warp), lanes == ALL_LANES ? now_ : order.all_met));
  for (int other = 0; other < WARP_SIZE && lanes != ALL_LANES; ++other) {
    u32 time = has_lane(lanes, other) ? now_ : 0;
    for (const int lane : EachLane(lanes)) time = std::max(time, order.met(lane, other));
    if (time > std::max(order.all_met, last_barrier_)) local.join(Clock(thread_key(block_, warp, other), time));
  }
  Clock all = common_.known_if_fenced;
  for (const int lane : EachLane(own_.empty() ? 0 : lanes)) all.join(own_[warp * WARP_SIZE + lane].known_if_fenced);
  all.join(local);
  return all;
}

void BlockOrder::fence(u32 warp, LaneMask lanes, Scope scope) {
  const Clock published = snapshot(warp, lanes);
  for (const int lane : EachLane(lanes)) {
    Knowledge& knowledge = own(warp * WARP_SIZE + lane);
    knowledge.known_if_fenced.join(common_.known_if_fenced);
    knowledge.known = knowledge.known_if_fenced;
    knowledge.fenced_for_block.join(published);
    if (scope == Scope::Device) knowledge.fenced_for_device.join(published);
  }
}

Clock BlockOrder::fenced(u32 thread, Scope scope) const {
  Clock clock = common_.fenced(scope);
  if (!own_.empty()) clock.join(own_[thread].fenced(scope));
  return clock;
}

void BlockOrder::learn(u32 thread, const Clock& published, bool acquires) {
  if (published.empty()) return;
  own(thread).known_if_fenced.join(published);
  if (acquires) own(thread).known.join(published);
}

void BlockOrder::acquire(u32 warp, LaneMask lanes, const Clock& published) {
  for (Clock Knowledge::* const which : {&Knowledge::known, &Knowledge::known_if_fenced}) {
    // Lanes that knew the same go on sharing one tree, which makes joining them free.
    Clock before;
    Clock after = published;
    for (const int lane : EachLane(lanes)) {
      Clock& clock = own(warp * WARP_SIZE + lane).*which;
      if (!clock.is_same_as(before)) {
        before = clock;
        after = published;
        after.join(before);
      }
      clock = after;
    }
  }
}

Clock BlockOrder::known_to_any() const {
  Clock all = common_.known_if_fenced;
  for (const Knowledge& one : own_) all.join(one.known_if_fenced);
  return all;
}

}  // namespace pmpp::emulator
