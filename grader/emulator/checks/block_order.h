/// @file
/// What the threads of one block know to have happened before them, within one launch.
#pragma once

#include <vector>

#include "emulator/checks/clock.h"
#include "emulator/checks/race_rules.h"

namespace pmpp::emulator {

/// Who is sure to read the same value before a store as after it, since it changed nothing and every earlier store
/// that did is ordered before them.
enum class UnchangedFor : u8 { Nobody, ItsBlock, ItsLaunch };

/// When and where a warp made an access. Times count synchronisations within its block.
struct AccessRecord {
  u32 operation = 0;  ///< the launch
  u32 instruction = 0;
  u32 block = 0;
  u16 warp = 0;
  UnchangedFor unchanged_for = UnchangedFor::Nobody;
  u32 time = 0;
  bool operator==(const AccessRecord&) const = default;
};

/// Barriers and warp synchronisation, which nearly all order comes from, are plain times. Only what is learnt through
/// flags needs a Clock.
class BlockOrder {
 public:
  void begin(u32 block, std::size_t warps);
  u32 now() const { return now_; }
  u32 last_barrier() const { return last_barrier_; }

  /// Whether every thread of the block is ordered after an access of this launch.
  bool is_before_all_threads(const AccessRecord& earlier, int earlier_lane) const {
    return (earlier.block == block_ && earlier.time < last_barrier_) ||
           (!common_.known.empty() && covers(common_.known, earlier, earlier_lane));
  }

  /// How an access of this launch is ordered before what one thread does now.
  Order order(const AccessRecord& earlier, int earlier_lane, u32 warp, int lane) const {
    if (earlier.block == block_) {
      if (earlier.time < last_barrier_) return Order::HappensBefore;
      if (earlier.warp == warp && (earlier_lane == lane || earlier.time < warps_[warp].met(lane, earlier_lane)))
        return Order::HappensBefore;
    }
    return has_knowledge_ ? order_by_flags(earlier, earlier_lane, warp * WARP_SIZE + lane) : Order::Unordered;
  }

  static bool covers(const Clock& clock, const AccessRecord& earlier, int lane);

  void sync_block();
  void sync_warp(u32 warp, LaneMask lanes, bool whole_warp);
  /// Lanes that fence together publish what any of them has done.
  void fence(u32 warp, LaneMask lanes, Scope scope);

  /// Everything that is ordered before these lanes' next instruction.
  Clock snapshot(u32 warp, LaneMask lanes);
  /// What a thread's strong write publishes without being a release itself: what came before an earlier fence.
  Clock fenced(u32 thread, Scope scope) const;
  bool has_knowledge() const { return has_knowledge_; }
  /// A thread has read a flag that carried `published`. Without `acquires`, that counts fully only after a fence.
  void learn(u32 thread, const Clock& published, bool acquires);
  /// The same with an acquire, for several lanes.
  void acquire(u32 warp, LaneMask lanes, const Clock& published);
  /// Whether a thread has learnt of this time under a key.
  bool knows(u32 thread, u64 key, u32 time) const {
    return (!own_.empty() && own_[thread].known_if_fenced.at(key) >= time) || common_.known_if_fenced.at(key) >= time;
  }
  /// What any of the threads has learnt.
  Clock known_to_any() const;

 private:
  struct Knowledge {
    Clock known;
    Clock known_if_fenced;    ///< includes `known`
    Clock fenced_for_block;   ///< what came before the last fence of any scope
    Clock fenced_for_device;  ///< what came before the last fence of the device's scope
    const Clock& fenced(Scope scope) const { return scope == Scope::Block ? fenced_for_block : fenced_for_device; }
    void join(const Knowledge& other);
  };

  struct WarpOrder {
    u32 all_met = 0;
    std::vector<Lanes<u32>> some_met;  ///< made when first needed: for each lane, how late it knows of each other
    u32 met(int lane, int other) const { return some_met.empty() ? all_met : std::max(all_met, some_met[lane][other]); }
  };

  Order order_by_flags(const AccessRecord& earlier, int earlier_lane, u32 thread) const;
  Knowledge& own(u32 thread);

  u32 block_ = 0;
  u32 now_ = 0;
  u32 last_barrier_ = 0;
  std::vector<WarpOrder> warps_;
  bool has_knowledge_ = false;
  Knowledge common_;            ///< as of the last barrier
  std::vector<Knowledge> own_;  ///< for each thread, since then; empty if nobody has learnt anything
};

}  // namespace pmpp::emulator
