/// @file
/// Counts instructions and memory traffic.
#pragma once

#include <utility>

#include "emulator/checks/counts.h"
#include "emulator/checks/handoffs.h"
#include "emulator/checks/traffic.h"
#include "emulator/machine/state.h"

namespace pmpp::emulator {

class Profiler : public Observer {
 public:
  /// What has been counted since this was last called.
  Profile take() { return std::exchange(profile_, {}); }

  void on_launch_begin(const Launch& launch) override;
  void on_launch_end(const Launch& launch) override;
  void on_launch_kept(u32 number) override { kept_[number] = last_; }
  void on_launch_repeated(u32 number) override { add(kept_.at(number)); }
  void on_library_call(std::span<const LibraryAccess>) override { ++profile_.library_launches; }
  void on_block_begin(const Block& block) override;
  Hearing hears(const Block&) const override { return {handoffs_.can_wait(), true, true}; }
  void on_habit(const Habit& habit) override;
  void on_run(const Warp& warp, u32 first, u32 end, LaneMask lanes) override;
  void on_access(const Access& access) override;

 private:
  /// An instruction's accesses nearly always have the shape of its last, whose cost is kept.
  struct Pattern {
    u64 kind = 0;
    Stride stride;
    u64 uncounted = 0;      ///< accesses of this shape
    Lanes<u32> relative{};  ///< unless the stride holds
    const AccessCounters* counters = nullptr;
    Traffic traffic;
    u32 bytes = 0;

    /// Takes on the shape of this access, and says whether it had that already.
    bool repeats(const Access& access, u32 alignment);
  };

  struct MemoryTally {
    Counts counts{};
    WorstAccess worst;
    std::array<Pattern, 2> last;  ///< in global and in shared memory
  };

  static void count_repeats(Counts& counts, Pattern& pattern);
  void on_rare_access(const Access& access);
  void on_new_pattern(MemoryTally& tally, const Access& access);
  MemoryTally& tally_of(const Access& access);
  void add(const LaunchCounts& launch);

  Profile profile_;
  LaunchCounts last_;
  std::map<u32, LaunchCounts> kept_;
  std::vector<std::unique_ptr<MemoryTally>> tallies_;
  u64 longest_warp_ = 0;  ///< with its waits for other blocks
  Handoffs handoffs_;
};

}  // namespace pmpp::emulator
