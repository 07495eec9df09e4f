#include "emulator/checks/timeline.h"

namespace pmpp::emulator {
namespace {

void join(StreamClock& clock, const StreamClock& other) {
  clock.resize(std::max(clock.size(), other.size()));
  for (std::size_t i = 0; i < other.size(); ++i) clock[i] = std::max(clock[i], other[i]);
}

u32 finished(const StreamClock& clock, std::size_t stream) { return stream < clock.size() ? clock[stream] : 0; }

}  // namespace

u32 Timeline::add_stream(u32 device, bool blocking) {
  u32 index = 0;
  while (index < streams_.size() && !(streams_[index].removed && host_knows(index, streams_[index].queued))) ++index;
  if (index == streams_.size()) streams_.emplace_back();
  streams_[index] = {.queued = streams_[index].queued, .device = device, .blocking = blocking};
  return index;
}

u32 Timeline::default_stream(u32 device) {
  for (u32 index = 0; index < streams_.size(); ++index) {
    if (streams_[index].is_default && streams_[index].device == device) return index;
  }
  const u32 index = add_stream(device, true);
  streams_[index].is_default = true;
  return index;
}

StreamClock Timeline::record(u32 stream) {
  Stream& own = streams_[stream];
  join(own.clock, host_);
  for (const Stream& other : streams_) {
    if (own.blocking && other.blocking && own.is_default != other.is_default && own.device == other.device)
      join(own.clock, other.clock);
  }
  return own.clock;
}

StreamClock Timeline::mark(u32 stream) {
  record(stream);
  Stream& own = streams_[stream];
  own.clock.resize(streams_.size());
  own.clock[stream] = ++own.queued;
  return own.clock;
}

StreamClock Timeline::queued_on(u32 device) const {
  StreamClock all;
  for (const Stream& stream : streams_) {
    if (stream.device == device) join(all, stream.clock);
  }
  return all;
}

void Timeline::begin(StreamOperation operation) {
  if (operation.nesting) {
    alone_ = false;
    operation.position = operations_[operation.nesting->parent].position;
  } else {
    alone_ = operation.is_alone = would_be_alone(operation.stream);
    operation.position = streams_[operation.stream].last_work = mark(operation.stream)[operation.stream];
  }
  operations_.push_back(std::move(operation));
}

void Timeline::repeat(u32 index) {
  StreamOperation& operation = operations_[index];
  operation.position = streams_[operation.stream].last_work = mark(operation.stream)[operation.stream];
}

bool Timeline::is_before_kin(const AccessRecord& access, int lane) const {
  // A parent's index is below its children's. Each side climbs until they meet, and keeps its last step.
  u32 earlier = access.operation;
  u32 later = current();
  const Nesting* from_earlier = nullptr;
  const Nesting* from_later = nullptr;
  while (earlier != later) {
    u32& deeper = earlier > later ? earlier : later;
    const Nesting* step = &operations_[deeper].nesting.value();
    (earlier > later ? from_earlier : from_later) = step;
    deeper = step->parent;
  }
  if (from_later == nullptr || from_later->is_tail) return true;
  if (from_earlier == nullptr) return BlockOrder::covers(from_later->seen, access, lane);
  return from_later->queue && from_later->queue == from_earlier->queue;
}

bool Timeline::host_knows(u32 stream, u32 position) const { return finished(host_, stream) >= position; }

bool Timeline::host_knows(const StreamClock& event) const {
  for (u32 stream = 0; stream < event.size(); ++stream) {
    if (!host_knows(stream, event[stream])) return false;
  }
  return true;
}

void Timeline::stream_waits(u32 stream, const StreamClock& event) { join(streams_[stream].clock, event); }

void Timeline::host_waits(const StreamClock& event) { join(host_, event); }

void Timeline::host_waits_for_all() {
  for (const Stream& stream : streams_) join(host_, stream.clock);
}

bool Timeline::covers(const StreamClock& clock, u32 index) const {
  return finished(clock, operations_[index].stream) >= operations_[index].position;
}

bool Timeline::covers_all(const StreamClock& clock) const {
  for (std::size_t i = 0; i < streams_.size(); ++i) {
    if (finished(clock, i) < streams_[i].last_work) return false;
  }
  return true;
}

}  // namespace pmpp::emulator
