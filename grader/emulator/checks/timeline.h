/// @file
/// The order that streams, events and the host put launches and copies in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "emulator/checks/block_order.h"
#include "emulator/machine/state.h"

namespace pmpp::emulator {

/// For each stream, how many of its operations are known to have finished.
using StreamClock = std::vector<u32>;

/// Where work that a kernel has queued stands among the rest of that kernel's.
struct Nesting {
  u32 parent = 0;
  Clock seen{};  ///< what of the parent's own accesses came before it
  /// Work with the same queue takes turns. That with none waits for no other.
  std::optional<std::array<u64, 2>> queue{};
  bool is_tail = false;  ///< it waits for its parent, and for all else that this has queued
};

/// A launch, a copy, a fill or a library's call. Nested work has the stream and the position of the host's launch.
struct StreamOperation {
  std::string name;
  CallSite call;
  const Program* program = nullptr;  ///< null unless it is a launch
  Dim3 grid{};
  Dim3 block{};
  u32 stream = 0;
  u32 position = 0;  ///< within its stream, from 1
  std::optional<Nesting> nesting{};
  const char* verb = nullptr;  ///< for what it does to memory, if that is not reading or writing
  bool is_alone = false;       ///< all earlier ones are ordered before it
  bool in_a_graph = false;
  /// An upload so small that later work has never been seen to overtake it, though nothing promises that.
  bool lands_at_once = false;
};

/// Operations run as soon as they are queued. This keeps track of the order that the program really asked for.
class Timeline {
 public:
  /// A blocking stream takes turns with its device's default stream.
  u32 add_stream(u32 device, bool blocking);
  u32 default_stream(u32 device);
  u32 device_of(u32 stream) const { return streams_[stream].device; }
  void remove_stream(u32 stream) { streams_[stream].removed = true; }

  /// Makes this the current operation.
  void begin(StreamOperation operation);
  u32 current() const { return static_cast<u32>(operations_.size()) - 1; }
  const StreamOperation& operation(u32 index) const { return operations_[index]; }
  /// Whether an earlier operation's access is ordered before the current operation.
  bool is_before(const AccessRecord& access, int lane) const {
    const StreamOperation& now = operations_.back();
    const StreamOperation& then = operations_[access.operation];
    if (now.nesting && then.stream == now.stream && then.position == now.position) return is_before_kin(access, lane);
    return covers(streams_[now.stream].clock, access.operation);
  }
  /// Whether all earlier ones are.
  bool is_alone() const { return alone_; }
  /// Whether one that began in this stream now would be.
  bool would_be_alone(u32 stream) { return covers_all(record(stream)); }
  /// Moves an earlier operation to the end of its stream, since it has happened again.
  void repeat(u32 index);

  /// What work that was queued now would wait for.
  StreamClock record(u32 stream);
  /// Gives an event its turn in a stream, and says what it stands for.
  StreamClock mark(u32 stream);
  /// What has been queued in a stream, with all that it waits for.
  StreamClock queued_in(u32 stream) { return streams_[stream].is_default ? record(stream) : streams_[stream].clock; }
  StreamClock queued_on(u32 device) const;
  void stream_waits(u32 stream, const StreamClock& event);
  void host_waits(const StreamClock& event);
  void host_waits_for_all();
  bool host_knows(u32 index) const { return covers(host_, index); }
  bool host_knows(u32 stream, u32 position) const;
  bool host_knows(const StreamClock& event) const;
  bool host_knows_all() const { return covers_all(host_); }

  /// Drops the past operations, once nothing refers to them.
  void forget() {
    operations_.clear();
    ++generation_;
  }
  /// An operation keeps its index as long as this stays the same.
  u64 generation() const { return generation_; }

 private:
  struct Stream {
    StreamClock clock;
    u32 queued = 0;
    u32 last_work = 0;  ///< the position of the last that was no event
    u32 device = 0;
    bool blocking = true;
    bool is_default = false;
    bool removed = false;
  };

  bool is_before_kin(const AccessRecord& access, int lane) const;
  bool covers(const StreamClock& clock, u32 index) const;
  bool covers_all(const StreamClock& clock) const;

  std::vector<Stream> streams_;
  StreamClock host_;
  std::vector<StreamOperation> operations_;
  u64 generation_ = 0;
  bool alone_ = true;
};

}  // namespace pmpp::emulator
