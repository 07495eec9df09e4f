// Launches, the device, and errors.
#pragma once

#include "sequence.cuh"

namespace launches {

__global__ void uses_shared(int* out) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = 1;
  *out = tile[0];
}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void child(int* out, int depth) {
  out[depth] = depth + 1;
  if (depth < 3) child<<<1, 1>>>(out, depth + 1);
}
__global__ void orders_children(int* out) {
  add<<<1, 1, 0, cudaStreamTailLaunch>>>(out, 1);
  set<<<1, 1>>>(out, 10);
  add<<<1, 1>>>(out, 10);
}
__global__ void launches_badly(int* out) {
  nothing<<<1, 2000>>>();
  out[0] = cudaPeekAtLastError();
  out[1] = cudaGetLastError();
  out[2] = cudaGetLastError();
}
__global__ void uses_a_stream(int* out) {
  cudaStream_t stream;
  out[1] = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  set<<<1, 1, 0, stream>>>(out, 4);
  add<<<1, 1, 0, stream>>>(out, 1);
  out[2] = cudaStreamDestroy(stream);
}

inline void launched() { fails(cudaPeekAtLastError()); }

inline void see_occupancy(int threads, size_t shared) {
  int blocks = -1;
  fails(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, uses_shared, threads, shared));
  see(blocks);
}

inline size_t limit(cudaLimit which) {
  size_t value = 0;
  cudaDeviceGetLimit(&value, which);
  return value;
}

// clang-format off
const Sequence ALL[] = {
    {"first limits", [] { see(limit(cudaLimitStackSize), limit(cudaLimitMallocHeapSize)); }},
    {"empty grid", [] { nothing<<<0, 1>>>(); launched(); }},
    {"empty block", [] { nothing<<<1, 0>>>(); launched(); }},
    {"large block", [] { nothing<<<1, 1025>>>(); launched(); fails(cudaDeviceSynchronize()); }},
    {"large 2D block", [] { nothing<<<1, dim3(64, 32)>>>(); launched(); }},
    {"deep block", [] { nothing<<<1, dim3(1, 1, 65)>>>(); launched(); }},
    {"tall grid", [] { nothing<<<dim3(1, 65536), 1>>>(); launched(); }},
    {"negative grid", [] { nothing<<<~0U, 1>>>(); launched(); }},
    {"block past its bounds", [] { bounded<<<1, 128>>>(); launched(); }},
    {"shared without opting in", [] { uses_shared<<<1, 1, 49153>>>(on_device()); launched(); }},
    {"occupancy", [] { see_occupancy(256, 0); see_occupancy(32, 0); see_occupancy(1000, 0); }},
    {"occupancy without opting in", [] { see_occupancy(256, 60 << 10); }},
    {"occupancy of no block", [] { see_occupancy(0, 0); see_occupancy(2048, 0); }},
    {"opting in", [] { const auto set_to = [](int bytes) { fails(cudaFuncSetAttribute(uses_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)); };
       set_to(1 << 20); set_to(140 << 10); see_occupancy(256, 140 << 10); uses_shared<<<1, 1, 140 << 10>>>(on_device()); launched(); set_to(48 << 10); }},
    {"attributes of a kernel", [] { cudaFuncAttributes found; see(cudaFuncGetAttributes(&found, bounded));
       see(found.maxThreadsPerBlock, found.sharedSizeBytes, found.maxDynamicSharedSizeBytes); }},
    {"launch of a host function", [] { fails(cudaLaunchKernel(reinterpret_cast<void*>(launched), 1, 1, nullptr, 0, nullptr)); }},
    {"cooperative grid too large", [] { fails(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(nothing), 100000, 256, nullptr, 0, nullptr)); }},
    {"an error outlasts a success", [] { nothing<<<0, 1>>>(); nothing<<<1, 1>>>(); see(cudaDeviceSynchronize()); launched(); launched(); }},
    {"the last error wins", [] { void* p; cudaMalloc(&p, ~size_t{0}); cudaSetDevice(99); launched(); }},
    {"device out of range", [] { int d = 5; fails(cudaSetDevice(99)); fails(cudaSetDevice(-1)); cudaGetDevice(&d); see(d); }},
    {"properties out of range", [] { cudaDeviceProp p; fails(cudaGetDeviceProperties(&p, 99)); }},
    {"attribute out of range", [] { int v; fails(cudaDeviceGetAttribute(&v, cudaDevAttrWarpSize, 99));
       fails(cudaDeviceGetAttribute(&v, static_cast<cudaDeviceAttr>(9999), 0)); }},
    {"count into null", [] { fails(cudaGetDeviceCount(nullptr)); fails(cudaGetDevice(nullptr)); }},
    {"peer of itself", [] { int can = 5; fails(cudaDeviceCanAccessPeer(&can, 0, 0)); see(can);
       fails(cudaDeviceEnablePeerAccess(0, 0)); fails(cudaDeviceEnablePeerAccess(99, 0)); }},
    {"peer copy on one device", [] { int* p = on_device(); fails(cudaMemcpyPeer(p, 0, upload<int>({3}), 0, 4)); see_on_device(p);
       fails(cudaMemcpyPeer(p, 99, on_device(), 0, 4)); }},
    {"stack limit", [] { see(cudaDeviceSetLimit(cudaLimitStackSize, 4096)); see(limit(cudaLimitStackSize));
       fails(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20)); cudaDeviceSetLimit(cudaLimitStackSize, 1024); }},
    {"unknown limit", [] { size_t v; fails(cudaDeviceGetLimit(&v, static_cast<cudaLimit>(99))); fails(cudaDeviceSetLimit(static_cast<cudaLimit>(99), 1)); }},
    {"names of errors", [] { for (int code : {0, 1, 2, 3, 35, 100, 209, 600, 700, 702, 704, 800, 900, 12345})
       printf(" %s", cudaGetErrorName(static_cast<cudaError_t>(code))); }},
    {"child grids", [] { int* p = on_device(); child<<<1, 1>>>(p, 0); see_on_device(p, 5); }},
    {"order of child grids", [] { int* p = on_device(); orders_children<<<1, 1>>>(p); see_on_device(p); }},
    {"bad child grid", [] { int* p = on_device(); launches_badly<<<1, 1>>>(p); see_on_device(p, 3); launched(); }},
    {"child grids in a stream", [] { int* p = on_device(); uses_a_stream<<<1, 1>>>(p); see_on_device(p, 3); }},
};
// clang-format on

}  // namespace launches
