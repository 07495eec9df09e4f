/// @file
/// A race detector that is slow and plainly right, to compare the real one with.
#pragma once

#include <map>
#include <set>

#include "emulator/machine/state.h"

namespace pmpp::test {

/// Every thread has a full vector clock, and every byte remembers every access. It serves one launch.
class VectorClocks : public emulator::Observer {
 public:
  /// The source lines of two accesses that race, the earlier first.
  using LinePair = std::pair<int, int>;

  const std::set<LinePair>& races() const { return races_; }
  /// The line of the first access that raced with anything, or 0.
  int first_racing_line() const { return first_racing_line_; }

  void on_launch_begin(const emulator::Launch& launch) override;
  void on_access(const emulator::Access& access) override;
  void on_block_sync(const emulator::Block& block) override;
  void on_warp_sync(const emulator::Warp& warp, emulator::LaneMask lanes) override;
  void on_fence(const emulator::Warp& warp, emulator::LaneMask lanes, emulator::Scope scope) override;

 private:
  using Clock = std::vector<unsigned>;

  struct Thread {
    Clock now;
    Clock at_fence;  ///< what a later write of a flag publishes
    Clock seen;      ///< from flags that it has read; it counts after a fence
  };

  struct Past {
    std::size_t thread;
    unsigned time;
    int line;
    emulator::MemoryForm form;
  };

  static void join(Clock& clock, const Clock& other);
  static std::size_t id_of(const emulator::Warp& warp, int lane);
  void meet(const std::vector<std::size_t>& threads);

  std::vector<Thread> threads_;
  std::map<std::pair<const emulator::Region*, std::uint64_t>, std::vector<Past>> bytes_;
  std::map<std::uint64_t, Clock> flags_;
  std::set<LinePair> races_;
  int first_racing_line_ = 0;
};

}  // namespace pmpp::test
