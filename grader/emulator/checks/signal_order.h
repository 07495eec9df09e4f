/// @file
/// Passes on what threads know through the signals of `mbarrier`s, clusters and asynchronous groups.
#pragma once

#include <map>

#include "emulator/checks/race_detector.h"

namespace pmpp::emulator {

/// In a Clock, the count of the last such signal that is known to have come.
u64 key_of(const Signal& signal);

class SignalOrder : public Observer {
 public:
  explicit SignalOrder(RaceDetector& races) : races_(races) {}

  Hearing hears(const Block&) const override { return {}; }
  void on_block_begin(const Block& block) override;
  void on_release(const Warp& warp, LaneMask lanes, const Signal& signal, bool is_relaxed) override;
  void on_acquire(const Warp& warp, LaneMask lanes, const Signal& signal) override;

 private:
  /// Only what was released towards a signal that has come is learnt: an arrival for the next phase orders nothing yet.
  struct Series {
    Clock passed;
    std::map<u32, Clock> coming;
  };

  Series& series_of(const Signal& signal) { return by_seat_[signal.owner->seat][key_of(signal)]; }

  RaceDetector& races_;
  std::vector<std::map<u64, Series>> by_seat_;
};

}  // namespace pmpp::emulator
