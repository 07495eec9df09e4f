/// @file
/// When each step starts and ends, given its stream, the engine that it needs, and the host that queues it.
#pragma once

#include "timing/launch_time.h"
#include "timing/recording.h"

namespace pmpp::timing {

/// Times are in microseconds.
class Schedule {
 public:
  /// The host begins to queue work this long before the GPU may begin it.
  Schedule(const emulator::GpuModel& gpu, double head_start) : gpu_(gpu), host_(-head_start) {}

  struct Slot {
    double start = 0;
    double end = 0;
  };

  /// `launch` is the time of a step that is one. A step that gives the GPU no work has an empty slot.
  Slot add(const Step& step, const LaunchTime* launch);
  /// The host has been busy with its own work.
  void host_works(double time) { host_ += time; }

  /// The arrays that are in the L2 cache after the steps so far. The caller adds those of launches.
  std::set<Address>& cached() { return cached_; }
  /// When work that was queued on the default stream now could start.
  double now() const;
  /// When an event that was recorded after everything would be.
  double end() const;
  std::optional<double> time_of(EventId event) const;

 private:
  enum class Engine : u8 { Multiprocessors, Upload, Download };

  struct Stream {
    double free_at = 0;
    bool is_blocking = true;
    u32 device = 0;
  };
  /// With its device, if it is a default stream.
  using StreamKey = std::pair<StreamId, u32>;

  static StreamKey key_of(const Step& step);
  Stream& stream_of(const Step& step);
  double ready_time(const StreamKey& key) const;
  double library_time(const Step& step);
  double transfer_time(const Step& step);
  Slot add_work(const Step& step, Engine engine, double each, double share);
  void host_waits(double until);

  const emulator::GpuModel& gpu_;
  double host_;
  double idle_at_ = 0;
  bool has_worked_ = false;  ///< since the last event
  std::map<StreamKey, Stream> streams_;
  std::map<std::pair<u32, Engine>, double> engines_;  ///< of each device
  std::map<EventId, double> events_;
  std::set<Address> cached_;
};

}  // namespace pmpp::timing
