#include "emulator/checks/timeline.h"

namespace pmpp::emulator {
namespace {

void join(StreamClock& clock, const StreamClock& other) {
  clock.resize(std::max(clock.size(), other.size()));
  for (std::size_t i = 0; i < other.size(); ++i) clock[i] = std::max(clock[i], other[i]);
}

u32 finished(const StreamClock& clock, std::size_t stream) { return stream < clock.size() ? clock[stream] : 0; }

}  // namespace

u32 Timeline::add_stream(bool blocking) {
  u32 index = 1;
  while (index < streams_.size() && !(streams_[index].removed && finished(host_, index) == streams_[index].queued))
    ++index;
  if (index == streams_.size()) streams_.emplace_back();
  streams_[index] = {.queued = streams_[index].queued, .blocking = blocking};
  return index;
}

StreamClock Timeline::record(u32 stream) {
  StreamClock& clock = streams_[stream].clock;
  join(clock, host_);
  if (stream != DEFAULT_STREAM && streams_[stream].blocking) join(clock, streams_[DEFAULT_STREAM].clock);
  for (std::size_t other = 1; stream == DEFAULT_STREAM && other < streams_.size(); ++other) {
    if (streams_[other].blocking) join(clock, streams_[other].clock);
  }
  return clock;
}

void Timeline::begin(StreamOperation operation) {
  Stream& stream = streams_[operation.stream];
  alone_ = covers_all(record(operation.stream));
  stream.clock.resize(streams_.size());
  stream.clock[operation.stream] = operation.position = ++stream.queued;
  operations_.push_back(std::move(operation));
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
    if (finished(clock, i) < streams_[i].queued) return false;
  }
  return true;
}

}  // namespace pmpp::emulator
