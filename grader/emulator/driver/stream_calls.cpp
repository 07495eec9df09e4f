// Streams and events.
#include <fmt/format.h>

#include "emulator/driver/emulator.h"

namespace pmpp::emulator {

u32 Emulator::stream(StreamId id) {
  if (id == StreamId::Default) return timeline_.default_stream(caller_->device);
  const auto found = streams_.find(id);
  if (found == streams_.end())
    throw Failure{cudaErrorInvalidResourceHandle, "the stream was never created, or is destroyed"};
  return found->second;
}

Emulator::Event& Emulator::event(EventId id) {
  const auto found = events_.find(id);
  if (found == events_.end())
    throw Failure{cudaErrorInvalidResourceHandle, "the event was never created, or is destroyed"};
  return found->second;
}

void Emulator::require_own_stream(u32 stream, u32 device, const char* what) const {
  if (timeline_.device_of(stream) == device) return;
  throw Failure{
      cudaErrorInvalidResourceHandle,
      fmt::format("its stream belongs to device {}, and {} to device {}", timeline_.device_of(stream), what, device),
      Kind::ApiError, "Streams and events belong to the device that was current when they were created."};
}

StreamId Emulator::on(const call::CreateStream& call) {
  const StreamId id{next_id_++};
  streams_[id] = timeline_.add_stream(caller_->device, (call.flags & cudaStreamNonBlocking) == 0);
  if (call.is_branch != 0) branches_.insert(streams_[id]);
  return id;
}

Nothing Emulator::on(const call::DestroyStream& call) {
  if (call.stream == StreamId::Default)
    throw Failure{cudaErrorInvalidResourceHandle, "a default stream cannot be destroyed"};
  timeline_.remove_stream(stream(call.stream));
  branches_.erase(stream(call.stream));
  streams_.erase(call.stream);
  return {};
}

Nothing Emulator::on(const call::WaitForStream& call) {
  host_waits(call.as_work != 0 ? timeline_.record(stream(call.stream)) : timeline_.queued_in(stream(call.stream)));
  return {};
}

Nothing Emulator::on(const call::Query& call) {
  const StreamClock awaited =
      call.event != EventId() ? event(call.event).clock : timeline_.queued_in(stream(call.stream));
  // Work is not ready at the first asking, so a program that asks only once has not waited for it.
  const bool has_asked = queried_.erase({call.stream, call.event}) > 0;
  if (!timeline_.host_knows(awaited) && !has_asked && call.rested == 0) {
    queried_.emplace(call.stream, call.event);
    throw Failure{cudaErrorNotReady, ""};
  }
  host_waits(awaited);
  return {};
}

EventId Emulator::on(const call::CreateEvent& call) {
  const EventId id{next_id_++};
  events_[id] = {.timed = (call.flags & cudaEventDisableTiming) == 0, .device = caller_->device};
  return id;
}

Nothing Emulator::on(const call::DestroyEvent& call) {
  event(call.event);
  events_.erase(call.event);
  return {};
}

Nothing Emulator::on(const call::RecordEvent& call) {
  Event& recorded = event(call.event);
  require_own_stream(stream(call.stream), recorded.device, "the event");
  recorded.clock = timeline_.mark(stream(call.stream));
  recorded.time = machine_.now();
  return {};
}

Nothing Emulator::on(const call::StreamWaitsEvent& call) {
  timeline_.stream_waits(stream(call.stream), event(call.event).clock);
  return {};
}

Nothing Emulator::on(const call::WaitForEvent& call) {
  host_waits(event(call.event).clock);
  return {};
}

s64 Emulator::on(const call::ElapsedTime& call) {
  const Event& start = event(call.start);
  const Event& end = event(call.end);
  if (!start.time || !end.time || !start.timed || !end.timed)
    throw Failure{cudaErrorInvalidResourceHandle, "an event was not recorded with timing"};
  if (start.device != end.device)
    throw Failure{cudaErrorInvalidResourceHandle, "its events belong to different devices"};
  if (!timeline_.host_knows(start.clock) || !timeline_.host_knows(end.clock)) {
    throw Failure{cudaErrorNotReady, "nothing has waited for its events, so it gives no time", Kind::ApiError,
                  "Recording an event only queues it. Call cudaEventSynchronize on the last one first."};
  }
  return static_cast<s64>(*end.time - *start.time);
}

}  // namespace pmpp::emulator
