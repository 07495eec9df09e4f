// The dispatch of calls, and those for streams, events and the device.
#include "gpu/real_gpu.h"

#include <algorithm>

namespace pmpp::gpu {

Answer RealGpu::carry_out(const Call& call, const Caller& caller) {
  host_ = &caller.host;
  has_waited_ = false;
  has_queued_ = is_work(call);
  try {
    return {.result = std::visit(
                [&]<class Which>(const Which& one) -> CallResult { return typename Which::Result{on(one)}; }, call)};
  } catch (const GpuError& failure) {
    // The runtime's errors have the driver's numbers.
    const auto error = static_cast<cudaError_t>(failure.code);
    if (failed_call_.error == cudaSuccess && !is_one_of<call::HostTouched, call::DeviceAttribute, call::Query>(call))
      failed_call_ = {error, is_one_of<call::Launch>(call), failure.what()};
    return {error};
  }
}

CUstream RealGpu::stream(StreamId id) const {
  if (id == StreamId::Default) return nullptr;
  if (!streams_.contains(id)) refuse(CUDA_ERROR_INVALID_HANDLE);
  return streams_.at(id);
}

CUevent RealGpu::event(EventId id) const {
  if (!events_.contains(id)) refuse(CUDA_ERROR_INVALID_HANDLE);
  return events_.at(id);
}

StreamId RealGpu::on(const call::CreateStream& call) {
  CUstream made = nullptr;
  require(PMPP_DRIVER(cuStreamCreate)(&made, joins_streams_ ? 0 : call.flags));
  return streams_.emplace(StreamId{next_id_++}, made).first->first;
}

Nothing RealGpu::on(const call::DestroyStream& call) {
  if (!streams_.contains(call.stream)) refuse(CUDA_ERROR_INVALID_HANDLE);
  require(PMPP_DRIVER(cuStreamDestroy)(streams_.extract(call.stream).mapped()));
  return {};
}

Nothing RealGpu::on(const call::WaitForStream& call) {
  if (call.as_work != 0) {
    // An event takes its turn with the default stream, as work does.
    const EventId turn = on(call::CreateEvent());
    on(call::RecordEvent{.event = turn, .stream = call.stream});
    on(call::DestroyEvent{.event = turn});
  }
  require(PMPP_DRIVER(cuStreamSynchronize)(stream(call.stream)));
  has_waited_ = stream(call.stream) == nullptr;
  return {};
}

Nothing RealGpu::on(const call::Query& call) {
  require(call.event != EventId() ? PMPP_DRIVER(cuEventQuery)(event(call.event))
                                  : PMPP_DRIVER(cuStreamQuery)(stream(call.stream)));
  return {};
}

EventId RealGpu::on(const call::CreateEvent& call) {
  CUevent made = nullptr;
  require(PMPP_DRIVER(cuEventCreate)(&made, call.flags));
  return events_.emplace(EventId{next_id_++}, made).first->first;
}

Nothing RealGpu::on(const call::DestroyEvent& call) {
  require(PMPP_DRIVER(cuEventDestroy)(event(call.event)));
  events_.erase(call.event);
  return {};
}

Nothing RealGpu::on(const call::RecordEvent& call) {
  require(PMPP_DRIVER(cuEventRecord)(event(call.event), stream(call.stream)));
  return {};
}

Nothing RealGpu::on(const call::StreamWaitsEvent& call) {
  require(PMPP_DRIVER(cuStreamWaitEvent)(stream(call.stream), event(call.event), 0));
  return {};
}

Nothing RealGpu::on(const call::WaitForEvent& call) {
  require(PMPP_DRIVER(cuEventSynchronize)(event(call.event)));
  return {};
}

s64 RealGpu::on(const call::ElapsedTime& call) {
  float milliseconds = 0;
  require(elapsed_time(&milliseconds, event(call.start), event(call.end)));
  return static_cast<s64>(1e6 * milliseconds);
}

s64 RealGpu::on(const call::DeviceAttribute& call) {
  if (call.device != 0) refuse(CUDA_ERROR_INVALID_DEVICE);
  return attribute(static_cast<CUdevice_attribute>(call.attribute));
}

Nothing RealGpu::on(const call::WaitForDevice&) {
  require(PMPP_DRIVER(cuCtxSynchronize)());
  has_waited_ = true;
  return {};
}

Nothing RealGpu::on(const call::ResetDevice&) { return on(call::Unsupported{.bytes = "cudaDeviceReset"}); }

Allocation RealGpu::on(const call::Register&) {
  on(call::Unsupported{.bytes = "cudaHostRegister"});
  return {};
}

s64 RealGpu::on(const call::CreateTexture&) {
  on(call::Unsupported{.bytes = "textures"});
  return 0;
}

Nothing RealGpu::on(const call::SetPeerAccess&) { refuse(CUDA_ERROR_INVALID_DEVICE); }

Nothing RealGpu::on(const call::SetLimit& call) {
  // The runtime's limits have the driver's numbers.
  require(PMPP_DRIVER(cuCtxSetLimit)(static_cast<CUlimit>(call.limit), call.value));
  return {};
}

Nothing RealGpu::on(const call::Misuse& call) {
  throw GpuError(std::string(call.bytes.substr(0, std::min<std::size_t>(call.bytes.find('\n'), 200))),
                 static_cast<CUresult>(std::clamp<u32>(call.error, 1, CUDA_ERROR_UNKNOWN)));
}

Nothing RealGpu::on(const call::Unsupported& call) {
  lacks_ = call.bytes.empty() ? "a call" : call.bytes.substr(0, 200);
  return {};
}

}  // namespace pmpp::gpu
