/// @file
/// The order that streams, events and the host put launches and copies in.
#pragma once

#include <string>
#include <vector>

#include "emulator/machine/state.h"

namespace pmpp::emulator {

/// For each stream, how many of its operations are known to have finished.
using StreamClock = std::vector<u32>;

/// A launch, a copy or a fill.
struct StreamOperation {
  std::string name;
  CallSite call;
  const Program* program = nullptr;  ///< null unless it is a launch
  Dim3 grid{};
  Dim3 block{};
  u32 stream = 0;
  u32 position = 0;  ///< within its stream, from 1
};

/// Operations run as soon as they are queued. This keeps track of the order that the program really asked for.
class Timeline {
 public:
  static constexpr u32 DEFAULT_STREAM = 0;

  /// A blocking stream takes turns with the default stream.
  u32 add_stream(bool blocking);
  void remove_stream(u32 stream) { streams_[stream].removed = true; }

  /// Makes this the current operation.
  void begin(StreamOperation operation);
  u32 current() const { return static_cast<u32>(operations_.size()) - 1; }
  const StreamOperation& operation(u32 index) const { return operations_[index]; }
  /// Whether an operation is ordered before the current one.
  bool is_before(u32 index) const { return covers(streams_[operations_.back().stream].clock, index); }
  /// Whether all earlier ones are.
  bool is_alone() const { return alone_; }

  /// What an event recorded now would stand for.
  StreamClock record(u32 stream);
  void stream_waits(u32 stream, const StreamClock& event);
  void host_waits(const StreamClock& event);
  void host_waits_for_all();
  bool host_knows(u32 index) const { return covers(host_, index); }
  bool host_knows_all() const { return covers_all(host_); }

  /// Drops the past operations, once nothing refers to them.
  void forget() { operations_.clear(); }

 private:
  struct Stream {
    StreamClock clock;
    u32 queued = 0;
    bool blocking = true;
    bool removed = false;
  };

  bool covers(const StreamClock& clock, u32 index) const;
  bool covers_all(const StreamClock& clock) const;

  std::vector<Stream> streams_{1};
  StreamClock host_;
  std::vector<StreamOperation> operations_;
  bool alone_ = true;
};

}  // namespace pmpp::emulator
