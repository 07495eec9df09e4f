/// @file
/// Finds races by happens-before, whatever order the accesses happened to run in.
#pragma once

#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include "emulator/checks/one_value.h"
#include "emulator/checks/speculation_check.h"

namespace pmpp::emulator {

class RaceDetector : public Observer {
 public:
  /// `on_race` hears of each pair of instructions once for each launch and rule.
  RaceDetector(Timeline& timeline, std::function<void(const Race&)> on_race);

  /// Starts a launch, copy or fill.
  void begin(StreamOperation operation);
  /// The current operation, which is not a launch, touches these rows, whose address is an offset in the region.
  void on_range(const Region& region, const Rows& rows, bool writes);
  void on_free(const Region& region) { global_.drop(region); }

  struct Unfinished {
    Race::Side side;
    u64 offset = 0;
    bool is_strong = false;
  };
  /// An access to these bytes that the host has not waited for: a write, or if the host `writes`, any. A weak one is
  /// preferred.
  std::optional<Unfinished> unfinished_access(const Region& region, u64 offset, u64 bytes, bool writes);

  /// While this is set, history outlasts the host's waits, so that a launch can be repeated in it.
  void keep_history(bool keeps) { keeps_history_ = keeps; }
  /// Whether history has outgrown its limit since this was last asked.
  bool has_overflowed() { return std::exchange(has_overflowed_, false); }
  /// For each of the last launch's nested calls, what of that launch came before it.
  std::vector<Clock> take_nested_orders() { return std::exchange(nested_orders_, {}); }

  BlockOrder& order_of(const Block& block) { return blocks_[block.seat]->order; }

  void on_launch_begin(const Launch& launch) override;
  Hearing hears(const Block&) const override { return {follows_runs_, true, true}; }
  void on_launch_end(const Launch& launch) override;
  void on_nested_call(const Warp& warp, int lane) override;
  void on_block_begin(const Block& block) override;
  void on_run(const Warp& warp, u32 first, u32 end, LaneMask lanes) override;
  void on_access(const Access& access) override;
  void on_block_sync(const Block& block) override;
  void on_warp_sync(const Warp& warp, LaneMask lanes) override;
  void on_fence(const Warp& warp, LaneMask lanes, Scope scope) override;
  void on_arrive(const Warp& warp, LaneMask lanes, u32 key) override;
  void on_depart(const Warp& warp, LaneMask lanes, u32 key) override;

 private:
  /// By address, what has been published through a flag.
  using Flags = std::unordered_map<u64, Clock>;

  struct ResidentBlock {
    BlockOrder order;
    History shared;
    OrderedLists ordered_lists;
    Flags flags;  ///< as the block's own threads see them
  };

  AccessContext context_of(ResidentBlock& resident, Space space);
  void check_pieces(const Access& access);
  void pass_flags(ResidentBlock& resident, const Access& access);
  void on_any_race(const Race& race);

  Timeline& timeline_;
  std::function<void(const Race&)> on_new_race_;
  std::function<void(const Race&)> on_race_;
  History global_;
  OrderedLists ordered_lists_;
  Flags flags_;
  SpeculationCheck speculation_;
  OneValueCheck one_value_;
  std::vector<Race> held_;  ///< until the end of the launch shows whether they are harmless
  std::vector<Clock> nested_orders_;
  bool follows_runs_ = false;
  bool keeps_history_ = false;
  bool has_overflowed_ = false;
  std::vector<std::unique_ptr<ResidentBlock>> blocks_;
  std::set<std::tuple<u32, u32, u32, Rule>> reported_;
};

}  // namespace pmpp::emulator
