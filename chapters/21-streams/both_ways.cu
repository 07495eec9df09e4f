// Times an upload and an unrelated download: from ordinary memory, from pinned memory, and in a stream each.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

constexpr size_t BYTES = 16 << 20;

float milliseconds(const char* request, char* reply, char* device, cudaStream_t up, cudaStream_t down) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);

  cudaEventRecord(start, 0);
  cudaMemcpyAsync(device, request, BYTES, cudaMemcpyHostToDevice, up);
  cudaMemcpyAsync(reply, device + BYTES, BYTES, cudaMemcpyDeviceToHost, down);
  cudaEventRecord(stop, 0);
  cudaEventSynchronize(stop);

  float elapsed;
  cudaEventElapsedTime(&elapsed, start, stop);
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  return elapsed;
}

int main() {
  char *device, *pinned;
  cudaMalloc(&device, 2 * BYTES);
  cudaMemset(device, 0, 2 * BYTES);
  cudaMallocHost(&pinned, 2 * BYTES);
  cudaMemcpy(pinned, device, BYTES, cudaMemcpyDeviceToHost);
  std::vector<char> ordinary(2 * BYTES);

  cudaStream_t one, other;
  cudaStreamCreate(&one);
  cudaStreamCreate(&other);

  std::printf("ordinary memory, one stream: %.1f ms\n",
              milliseconds(ordinary.data(), &ordinary[BYTES], device, one, one));
  std::printf("pinned memory, one stream: %.1f ms\n", milliseconds(pinned, pinned + BYTES, device, one, one));
  std::printf("pinned memory, two streams: %.1f ms\n", milliseconds(pinned, pinned + BYTES, device, one, other));

  cudaStreamDestroy(one);
  cudaStreamDestroy(other);
  cudaFreeHost(pinned);
  cudaFree(device);
}
