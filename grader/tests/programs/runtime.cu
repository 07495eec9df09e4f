// expect: warning api-error
// The runtime's calls: memory of every kind, copies, streams, events, launches and errors.
#include <cuda_profiler_api.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <thread>
#include <vector>

#include "require.h"

constexpr int N = 256;
constexpr std::size_t BYTES = N * sizeof(int);

__device__ int symbol[N];

__global__ void add(int* values, int amount) { values[blockIdx.x * blockDim.x + threadIdx.x] += amount; }

__global__ void __launch_bounds__(N) reverse(int* values) {
  extern __shared__ int staged[];
  staged[50 * threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = staged[50 * (N - 1 - threadIdx.x)];
}

bool all_are(const int* values, int expected) {
  std::vector<int> copy(N);
  SUCCEEDS(cudaMemcpy(copy.data(), values, BYTES, cudaMemcpyDefault));
  return std::count(copy.begin(), copy.end(), expected) == N;
}

cudaMemoryType type_of(const void* pointer) {
  cudaPointerAttributes attributes;
  SUCCEEDS(cudaPointerGetAttributes(&attributes, pointer));
  return attributes.type;
}

void ask_about_the_device() {
  int number = 0;
  SUCCEEDS(cudaGetDeviceCount(&number));
  REQUIRE(number >= 1);
  SUCCEEDS(cudaSetDeviceFlags(cudaDeviceMapHost));
  SUCCEEDS(cudaSetDevice(0));
  SUCCEEDS(cudaGetDevice(&number));
  REQUIRE(number == 0);
  cudaDeviceProp properties;
  SUCCEEDS(cudaGetDeviceProperties(&properties, 0));
  SUCCEEDS(cudaDeviceGetAttribute(&number, cudaDevAttrMultiProcessorCount, 0));
  REQUIRE(properties.multiProcessorCount == number && properties.warpSize == 32 && properties.major >= 8);
  REQUIRE(properties.maxThreadsDim[2] == 64 && properties.sharedMemPerBlock == 48 * 1024);
  SUCCEEDS(cudaRuntimeGetVersion(&number));
  REQUIRE(number == CUDART_VERSION);
  SUCCEEDS(cudaDeviceCanAccessPeer(&number, 0, 0));
  REQUIRE(number == 0);
  std::size_t free = 0, total = 0;
  SUCCEEDS(cudaMemGetInfo(&free, &total));
  REQUIRE(free <= total && total == properties.totalGlobalMem);
  SUCCEEDS(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  SUCCEEDS(cudaDeviceGetLimit(&total, cudaLimitMallocHeapSize));
  REQUIRE(total == 16 << 20);
}

void use_host_memory() {
  int* pinned = nullptr;
  int* mapped = nullptr;
  SUCCEEDS(cudaHostAlloc(&pinned, BYTES, cudaHostAllocMapped));
  SUCCEEDS(cudaHostGetDevicePointer(&mapped, pinned, 0));
  std::fill_n(pinned, N, 1);
  add<<<1, N>>>(mapped, 2);
  FINISH();
  REQUIRE(pinned[N - 1] == 3 && type_of(pinned) == cudaMemoryTypeHost);
  SUCCEEDS(cudaFreeHost(pinned));

  std::vector<int> ordinary(N, 5);
  REQUIRE(type_of(ordinary.data()) == cudaMemoryTypeUnregistered);
  SUCCEEDS(cudaHostRegister(ordinary.data(), BYTES, cudaHostRegisterMapped));
  SUCCEEDS(cudaHostGetDevicePointer(&mapped, ordinary.data(), 0));
  add<<<1, N>>>(mapped, 2);
  FINISH();
  SUCCEEDS(cudaHostUnregister(ordinary.data()));
  REQUIRE(ordinary == std::vector<int>(N, 7));

  Managed<int> managed(N);
#if CUDART_VERSION >= 13000
  SUCCEEDS(cudaMemPrefetchAsync(managed, BYTES, {cudaMemLocationTypeDevice, 0}, 0));
#else
  SUCCEEDS(cudaMemPrefetchAsync(managed, BYTES, 0));
#endif
  add<<<2, N / 2>>>(managed, 4);
  REQUIRE(all_are(managed, 4) && type_of(managed) == cudaMemoryTypeManaged);
}

void copy_in_two_and_three_dimensions() {
  char text[3][5] = {"abcd", "efgh", "ijkl"};
  char* rows = nullptr;
  std::size_t pitch = 0;
  SUCCEEDS(cudaMallocPitch(&rows, &pitch, 4, 3));
  SUCCEEDS(cudaMemcpy2D(rows, pitch, text, 5, 4, 3, cudaMemcpyHostToDevice));
  SUCCEEDS(cudaMemset2D(rows + pitch + 1, pitch, '.', 2, 2));
  SUCCEEDS(cudaMemcpy2D(text, 5, rows, pitch, 4, 3, cudaMemcpyDeviceToHost));
  REQUIRE(std::memcmp(text, "abcd\0e..h\0i..l", sizeof text) == 0);
  SUCCEEDS(cudaFree(rows));

  char cube[] = "abcdefgh";
  cudaMemcpy3DParms copy = {};
  copy.extent = make_cudaExtent(2, 2, 2);
  copy.srcPtr = make_cudaPitchedPtr(cube, 2, 2, 2);
  copy.kind = cudaMemcpyDefault;
  SUCCEEDS(cudaMalloc3D(&copy.dstPtr, copy.extent));
  SUCCEEDS(cudaMemcpy3D(&copy));
  SUCCEEDS(cudaMemset3D(copy.dstPtr, '.', make_cudaExtent(1, 1, 2)));
  std::swap(copy.srcPtr, copy.dstPtr);
  SUCCEEDS(cudaMemcpy3D(&copy));
  REQUIRE(std::strcmp(cube, ".bcd.fgh") == 0);
  SUCCEEDS(cudaFree(copy.srcPtr.ptr));
}

void order_streams() {
  cudaStream_t first, second;
  cudaEvent_t start, middle, end;
  int least = 0, greatest = 0, priority = 1;
  unsigned flags = 0;
  SUCCEEDS(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  SUCCEEDS(cudaStreamCreate(&first));
  SUCCEEDS(cudaStreamCreateWithPriority(&second, cudaStreamNonBlocking, greatest));
  SUCCEEDS(cudaStreamGetPriority(second, &priority));
  SUCCEEDS(cudaStreamGetFlags(second, &flags));
  REQUIRE(priority == greatest && flags == cudaStreamNonBlocking);
  SUCCEEDS(cudaEventCreate(&start));
  SUCCEEDS(cudaEventCreate(&end));
  SUCCEEDS(cudaEventCreateWithFlags(&middle, cudaEventDisableTiming));
  int* pinned = nullptr;
  int* values = nullptr;
  SUCCEEDS(cudaMallocHost(&pinned, BYTES));
  cudaMemPool_t pool;
  unsigned long long threshold = ~0ULL;
  SUCCEEDS(cudaDeviceGetDefaultMemPool(&pool, 0));
  SUCCEEDS(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));

  SUCCEEDS(cudaEventRecord(start, first));
  SUCCEEDS(cudaMallocAsync(&values, BYTES, first));
  SUCCEEDS(cudaMemsetAsync(values, 0, BYTES, first));
  add<<<1, N, 0, first>>>(values, 1);
  SUCCEEDS(cudaEventRecord(middle, first));
  SUCCEEDS(cudaStreamWaitEvent(second, middle));
  add<<<1, N, 0, second>>>(values, 2);
  SUCCEEDS(cudaMemcpyAsync(pinned, values, BYTES, cudaMemcpyDeviceToHost, second));
  SUCCEEDS(cudaLaunchHostFunc(second, [](void* data) { *static_cast<int*>(data) *= 10; }, pinned));
  SUCCEEDS(cudaStreamAddCallback(
      second, [](cudaStream_t, cudaError_t, void* data) { ++*static_cast<int*>(data); }, pinned, 0));
  SUCCEEDS(cudaMemcpyToSymbolAsync(symbol, values, BYTES, 0, cudaMemcpyDeviceToDevice, second));
  SUCCEEDS(cudaFreeAsync(values, second));
  SUCCEEDS(cudaEventRecord(end, second));
  while (cudaEventQuery(end) == cudaErrorNotReady) {
  }
  REQUIRE(pinned[0] == 31 && pinned[N - 1] == 3);
  float milliseconds = 0;
  SUCCEEDS(cudaEventElapsedTime(&milliseconds, start, end));
  REQUIRE(milliseconds > 0);
  SUCCEEDS(cudaGetSymbolAddress(reinterpret_cast<void**>(&values), symbol));
  REQUIRE(all_are(values, 3));

  for (cudaEvent_t event : {start, middle, end}) SUCCEEDS(cudaEventDestroy(event));
  for (cudaStream_t stream : {first, second}) SUCCEEDS(cudaStreamDestroy(stream));
  SUCCEEDS(cudaFreeHost(pinned));
}

void launch_in_every_way() {
  int* values = nullptr;
  int amount = 1;
  SUCCEEDS(cudaMalloc(&values, 4 * BYTES));
  SUCCEEDS(cudaMemset(values, 0, 4 * BYTES));
  void* arguments[] = {&values, &amount};
  SUCCEEDS(cudaFuncSetCacheConfig(add, cudaFuncCachePreferL1));
  SUCCEEDS(cudaLaunchKernel(add, 1, N, arguments));
  const cudaLaunchConfig_t configuration = {dim3(2), dim3(N / 2)};
  SUCCEEDS(cudaLaunchKernelEx(&configuration, add, values, 10));
  REQUIRE(all_are(values, 11));

  std::vector<std::thread> threads;
  for (int i = 1; i < 4; ++i) {
    threads.emplace_back([=] {
      add<<<1, N, 0, cudaStreamPerThread>>>(values + i * N, i);
      SUCCEEDS(cudaStreamSynchronize(cudaStreamPerThread));
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (int i = 1; i < 4; ++i) REQUIRE(all_are(values + i * N, i));

  cudaFuncAttributes attributes;
  SUCCEEDS(cudaFuncGetAttributes(&attributes, reverse));
  REQUIRE(attributes.maxThreadsPerBlock == N && attributes.ptxVersion == 80 && attributes.numRegs > 0);
  int blocks = 0, block_size = 0;
  SUCCEEDS(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, 256, 0));
  REQUIRE(blocks == 8);
  SUCCEEDS(cudaOccupancyMaxPotentialBlockSize(&blocks, &block_size, add));
  REQUIRE(block_size == 1024);
  SUCCEEDS(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 50 * BYTES));
  reverse<<<1, N, 50 * BYTES>>>(values + N / 2);
  SUCCEEDS(cudaMemcpyPeer(values, 0, values + N, 0, BYTES / 2));
  SUCCEEDS(cudaMemcpy(&amount, values, sizeof amount, cudaMemcpyDeviceToHost));
  REQUIRE(amount == 11);
  SUCCEEDS(cudaFree(values));
}

void keep_the_last_error() {
  void* pointer = nullptr;
  REQUIRE(cudaMalloc(&pointer, std::size_t{1} << 50) == cudaErrorMemoryAllocation);
  REQUIRE(cudaPeekAtLastError() == cudaErrorMemoryAllocation && cudaGetLastError() == cudaErrorMemoryAllocation);
  SUCCEEDS(cudaGetLastError());
  REQUIRE(std::strcmp(cudaGetErrorName(cudaErrorInvalidValue), "cudaErrorInvalidValue") == 0);
  REQUIRE(std::strcmp(cudaGetErrorString(cudaErrorMemoryAllocation), "out of memory") == 0);
}

int main() {
  ask_about_the_device();
  SUCCEEDS(cudaProfilerStart());
  use_host_memory();
  copy_in_two_and_three_dimensions();
  order_streams();
  launch_in_every_way();
  keep_the_last_error();
  SUCCEEDS(cudaProfilerStop());
  SUCCEEDS(cudaDeviceReset());
}
