// Streams and events.
#include "emulator/runtime/device.h"

namespace pmpp::emulator {
namespace {

constexpr u64 LEGACY_STREAM = 1;
constexpr u64 PER_THREAD_STREAM = 2;

}  // namespace

u32 Device::stream(u64 handle) {
  if (handle <= LEGACY_STREAM) return Timeline::DEFAULT_STREAM;
  if (handle == PER_THREAD_STREAM && !streams_.contains(handle)) streams_[handle] = timeline_.add_stream(true);
  const auto found = streams_.find(handle);
  if (found == streams_.end())
    throw Failure{cudaErrorInvalidResourceHandle, "the stream was never created, or is destroyed"};
  return found->second;
}

Device::Event& Device::event(u64 handle) {
  const auto found = events_.find(handle);
  if (found == events_.end())
    throw Failure{cudaErrorInvalidResourceHandle, "the event was never created, or is destroyed"};
  return found->second;
}

void Device::serve_stream_call(const Words& words) {
  switch (request_->call) {
    case Call::CreateStream:
      streams_[reply_.words[0] = next_handle_++] = timeline_.add_stream((words[0] & cudaStreamNonBlocking) == 0);
      return;
    case Call::DestroyStream:
      if (words[0] <= PER_THREAD_STREAM)
        throw Failure{cudaErrorInvalidResourceHandle, "a default stream cannot be destroyed"};
      timeline_.remove_stream(stream(words[0]));
      streams_.erase(words[0]);
      return;
    case Call::WaitForStream: return timeline_.host_waits(timeline_.record(stream(words[0])));
    case Call::CreateEvent:
      events_[reply_.words[0] = next_handle_++] = {.timed = (words[0] & cudaEventDisableTiming) == 0};
      return;
    case Call::DestroyEvent:
      event(words[0]);
      events_.erase(words[0]);
      return;
    case Call::RecordEvent: {
      Event& recorded = event(words[0]);
      recorded = {timeline_.record(stream(words[1])), machine_.now(), recorded.timed};
      return;
    }
    case Call::StreamWaitsEvent: return timeline_.stream_waits(stream(words[0]), event(words[1]).clock);
    case Call::WaitForEvent: return timeline_.host_waits(event(words[0]).clock);
    case Call::ElapsedTime: {
      const Event& start = event(words[0]);
      const Event& end = event(words[1]);
      if (!start.time || !end.time || !start.timed || !end.timed)
        throw Failure{cudaErrorInvalidResourceHandle, "an event was not recorded with timing"};
      reply_.words[0] = *end.time - *start.time;
      return;
    }
    default: throw Failure{cudaErrorInvalidValue, "it is no call of the CUDA runtime"};
  }
}

}  // namespace pmpp::emulator
