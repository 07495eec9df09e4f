// The runtime's calls for streams and events.
#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include "runner/stand_in/client.h"

namespace pmpp::stand_in {
namespace {

constexpr int GREATEST_PRIORITY = -5;

struct StreamSettings {
  unsigned flags = 0;
  int priority = 0;
  u32 device = current_device();
};

std::mutex settings_mutex;
auto& settings = *new std::map<StreamId, StreamSettings>;
std::atomic<bool> is_per_thread_by_default = false;

StreamSettings settings_of(StreamId stream) {
  const std::scoped_lock lock(settings_mutex);
  return settings.contains(stream) ? settings.at(stream) : StreamSettings();
}

StreamId stream_of_this_thread() {
  thread_local std::array<StreamId, MAX_DEVICES> own{};
  StreamId& stream = own.at(current_device());
  if (stream == StreamId::Default)
    send("cudaStreamPerThread", call::CreateStream(),
         {.then = [&](const CallResult& made) { stream = std::get<StreamId>(made); }});
  return stream;
}

}  // namespace

StreamId id_of(cudaStream_t stream) {
  if (stream == cudaStreamPerThread || (stream == nullptr && is_per_thread_by_default)) return stream_of_this_thread();
  return stream == cudaStreamLegacy ? StreamId::Default : StreamId{address_of(stream)};
}

bool is_blocking(StreamId stream) { return (settings_of(stream).flags & cudaStreamNonBlocking) == 0; }

extern "C" {

/// Called at the start of a program that was compiled with `--default-stream per-thread`.
void pmpp_default_to_per_thread() { is_per_thread_by_default = true; }

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = GREATEST_PRIORITY;
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  constexpr const char* NAME = "cudaStreamCreate";
  if (stream == nullptr || flags > cudaStreamNonBlocking)
    return refuse(NAME, cudaErrorInvalidValue, "its pointer is null, or its flags are not a stream's");
  return ask_for(NAME, call::CreateStream{.flags = flags}, [&](StreamId id) {
    *stream = pointer_to<cudaStream_t>(id);
    const std::scoped_lock lock(settings_mutex);
    settings[id] = {flags, std::clamp(priority, GREATEST_PRIORITY, 0)};
  });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}
cudaError_t cudaStreamCreate(cudaStream_t* stream) { return cudaStreamCreateWithFlags(stream, 0); }
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return give(flags, settings_of(id_of(stream)).flags);
}
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return give(priority, settings_of(id_of(stream)).priority);
}
cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return give(device, static_cast<int>(settings_of(id_of(stream)).device));
}
cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return give(id, static_cast<u64>(id_of(stream)));
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const bool is_default = stream == nullptr || stream == cudaStreamPerThread;
  return ask(__func__, call::DestroyStream{.stream = is_default ? StreamId::Default : id_of(stream)}).error;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return ask(__func__, call::WaitForStream{.stream = id_of(stream)}).error;
}
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return ask(__func__, call::Query{.stream = id_of(stream), .rested = has_rested()}).error;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  constexpr const char* NAME = "cudaEventCreate";
  constexpr unsigned KNOWN = cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess;
  const bool times_across_processes =
      (flags & (cudaEventDisableTiming | cudaEventInterprocess)) == cudaEventInterprocess;
  if (event == nullptr || flags > KNOWN || times_across_processes)
    return refuse(NAME, cudaErrorInvalidValue, "its pointer is null, or its flags are not an event's");
  return ask_for(NAME, call::CreateEvent{.flags = flags}, [&](EventId id) { *event = pointer_to<cudaEvent_t>(id); });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return cudaEventCreateWithFlags(event, 0); }
cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return ask(__func__, call::DestroyEvent{.event = id_of(event)}).error;
}
cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return ask(__func__, call::WaitForEvent{.event = id_of(event)}).error;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return ask(__func__, call::RecordEvent{.event = id_of(event), .stream = id_of(stream)}).error;
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  if (event == nullptr) return refuse(__func__, cudaErrorInvalidResourceHandle, "the event was never created");
  return ask(__func__, call::Query{.event = id_of(event), .rested = has_rested()}).error;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  if (milliseconds == nullptr) return refuse(__func__, cudaErrorInvalidValue, "its pointer is null");
  return ask_for(__func__, call::ElapsedTime{.start = id_of(start), .end = id_of(end)},
                 [&](s64 nanoseconds) { *milliseconds = static_cast<float>(nanoseconds) * 1e-6F; });
}

}  // extern "C"
}  // namespace pmpp::stand_in
