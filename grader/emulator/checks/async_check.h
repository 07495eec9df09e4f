/// @file
/// Finds the races of TMA and `wgmma` in shared memory. Such work counts as unfinished for every thread that has not
/// learnt of its end, so nothing depends on when the machine did it.
#pragma once

#include <set>

#include "emulator/checks/async_hazard.h"
#include "emulator/checks/race_detector.h"

namespace pmpp::emulator {

class AsyncCheck : public Observer {
 public:
  AsyncCheck(RaceDetector& races, FindingLog& log) : races_(races), log_(log) {}

  void on_launch_begin(const Launch& launch) override;
  void on_block_begin(const Block& block) override;
  void on_block_end(const Block& block) override;
  void on_access(const Access& access) override;
  void on_async_access(const AsyncAccess& access) override;
  void on_proxy_fence(const Warp& warp, LaneMask lanes) override;

 private:
  using Uses = std::vector<ChunkUse>;

  struct ProxyFence {
    AccessRecord at;
    LaneMask lanes = 0;
    Clock before;
  };

  struct Seat {
    std::vector<std::vector<Uses>> arrays;  ///< for each chunk of each
    std::vector<ProxyFence> fences;
  };

  std::vector<Uses>& chunks_of(const Region& array) { return seats_[array.block->seat].arrays[array.id]; }
  void check_ordinary(const Access& access, const ChunkUse& now, u32 offset);
  std::optional<AsyncHazard::Kind> hazard_of(const ChunkUse& earlier, const AsyncAccess& access) const;
  bool is_fenced(const AccessRecord& store, int lane, const AsyncAccess& access) const;
  void report(const AsyncHazard& hazard);

  RaceDetector& races_;
  FindingLog& log_;
  const Launch* launch_ = nullptr;  ///< null unless it has such work, and is the user's
  std::vector<Seat> seats_;
  std::set<std::tuple<AsyncHazard::Kind, u32, u32>> reported_;
};

}  // namespace pmpp::emulator
