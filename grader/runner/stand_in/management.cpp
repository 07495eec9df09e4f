// The runtime's calls for errors and devices.
#include <utility>

#include "protocol/errors.h"
#include "runner/stand_in/client.h"

using namespace pmpp;
using namespace pmpp::stand_in;

namespace {

/// By cudaLimit.
std::array<std::size_t, 7> limits = {1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};

int count_devices() {
  static const Answer answer = send("cudaGetDeviceCount", call::CountDevices());
  return answer.error == cudaSuccess ? static_cast<int>(std::get<s64>(answer.result)) : 0;
}

bool is_a_device(int device) { return device >= 0 && device < count_devices(); }

/// The device words the refusal.
cudaError_t require_device(const char* name, int device) {
  return is_a_device(device)
             ? cudaSuccess
             : send(name, call::DeviceAttribute{.attribute = cudaDevAttrWarpSize, .device = device}).error;
}

}  // namespace

extern "C" {

cudaError_t cudaGetLastError() { return std::exchange(last_error(), cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error(); }
const char* cudaGetErrorName(cudaError_t error) { return error_name(error); }
const char* cudaGetErrorString(cudaError_t error) { return error_description(error); }

cudaError_t cudaGetDeviceCount(int* count) { return give(count, count_devices()); }
cudaError_t cudaGetDevice(int* device) { return give(device, static_cast<int>(current_device())); }
cudaError_t cudaInitDevice(int device, unsigned, unsigned) { return require_device(__func__, device); }

cudaError_t cudaSetDevice(int device) {
  const cudaError_t error = require_device(__func__, device);
  if (error == cudaSuccess) current_device() = device;
  return error;
}

cudaError_t cudaChooseDevice(int* device, const void*) { return give(device, 0); }
cudaError_t cudaGetDeviceFlags(unsigned* flags) { return give(flags, cudaDeviceMapHost); }
cudaError_t cudaDeviceGetCacheConfig(unsigned* config) { return give(config, cudaFuncCachePreferNone); }
cudaError_t cudaDeviceGetSharedMemConfig(unsigned* config) { return give(config, 1); }

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  const cudaError_t error = require_device(__func__, is_a_device(device) ? peer : device);
  return error != cudaSuccess ? error : give(can, device != peer ? 1 : 0);
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, unsigned attribute, int device, int peer) {
  return attribute == cudaDevP2PAttrPerformanceRank ? give(value, 0) : cudaDeviceCanAccessPeer(value, device, peer);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned) {
  return ask(__func__, call::SetPeerAccess{.peer = peer}).error;
}
cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return ask(__func__, call::SetPeerAccess{.peer = peer, .on = false}).error;
}
cudaError_t cudaDeviceSynchronize() { return ask(__func__, call::WaitForDevice()).error; }
cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaDeviceReset() { return ask(__func__, call::ResetDevice()).error; }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
cudaError_t cudaDeviceGetAttribute(int* value, unsigned attribute, int device) {
  return ask_for(__func__, call::DeviceAttribute{.attribute = attribute, .device = device},
                 [&](s64 found) { *value = static_cast<int>(found); });
}

cudaError_t cudaDeviceSetLimit(unsigned limit, std::size_t value) {
  if (limit >= limits.size()) return refuse(__func__, cudaErrorInvalidValue, "there is no such limit");
  return ask_for(__func__, call::SetLimit{.limit = limit, .value = value}, [&](Nothing) { limits[limit] = value; });
}

cudaError_t cudaDeviceGetLimit(std::size_t* value, unsigned limit) {
  return limit < limits.size() ? give(value, limits[limit])
                               : refuse(__func__, cudaErrorInvalidValue, "there is no such limit");
}

// All pools are one.
cudaError_t cudaDeviceGetDefaultMemPool(void** pool, int) { return give(pool, &limits); }
cudaError_t cudaDeviceGetMemPool(void** pool, int) { return give(pool, &limits); }
cudaError_t cudaMemPoolCreate(void** pool, const void*) { return give(pool, &limits); }

// The driver's calls that programs of the runtime use to ask about the device. Its attributes have the same numbers,
// and so do the errors that these give.
cudaError_t cuInit(unsigned) { return cudaSuccess; }
cudaError_t cuCtxGetDevice(int* device) { return cudaGetDevice(device); }
cudaError_t cuDeviceGetCount(int* count) { return cudaGetDeviceCount(count); }
cudaError_t cuDeviceGet(int* device, int ordinal) {
  return is_a_device(ordinal) ? give(device, ordinal) : cudaErrorInvalidDevice;
}
cudaError_t cuDeviceGetAttribute(int* value, unsigned attribute, int device) {
  return cudaDeviceGetAttribute(value, attribute, device);
}
cudaError_t cuGetErrorString(cudaError_t error, const char** text) { return give(text, cudaGetErrorString(error)); }
cudaError_t cuGetErrorName(cudaError_t error, const char** name) {
  return give(name, error == cudaSuccess              ? "CUDA_SUCCESS"
                    : error == cudaErrorInvalidDevice ? "CUDA_ERROR_INVALID_DEVICE"
                                                      : "CUDA_ERROR_UNKNOWN");
}

// Hints about caches, placement and profiling change no result, whatever their arguments.
cudaError_t cudaCtxResetPersistingL2Cache() { return cudaSuccess; }
cudaError_t cudaDeviceGraphMemTrim() { return cudaSuccess; }
cudaError_t cudaDeviceSetCacheConfig() { return cudaSuccess; }
cudaError_t cudaDeviceSetSharedMemConfig() { return cudaSuccess; }
cudaError_t cudaFuncSetCacheConfig() { return cudaSuccess; }
cudaError_t cudaFuncSetSharedMemConfig() { return cudaSuccess; }
cudaError_t cudaMemAdvise() { return cudaSuccess; }
cudaError_t cudaDeviceSetMemPool() { return cudaSuccess; }
cudaError_t cudaGraphKernelNodeSetAttribute() { return cudaSuccess; }
cudaError_t cudaMemPoolSetAccess() { return cudaSuccess; }
cudaError_t cudaMemPoolDestroy() { return cudaSuccess; }
cudaError_t cudaMemPoolSetAttribute() { return cudaSuccess; }
cudaError_t cudaMemPoolTrimTo() { return cudaSuccess; }
cudaError_t cudaMemPrefetchAsync() { return cudaSuccess; }
cudaError_t cudaProfilerStart() { return cudaSuccess; }
cudaError_t cudaProfilerStop() { return cudaSuccess; }
cudaError_t cudaSetDeviceFlags() { return cudaSuccess; }
cudaError_t cudaStreamAttachMemAsync() { return cudaSuccess; }
cudaError_t cudaStreamSetAttribute() { return cudaSuccess; }

}  // extern "C"
