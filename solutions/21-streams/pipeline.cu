// pipeline: chunks take turns among a few streams, so one is copied in while an earlier one is copied out.
#include <cuda_runtime.h>

#include <algorithm>

constexpr int THREADS = 256;
constexpr int STREAMS = 4;      // at least one for each of the upload, the kernel and the download
constexpr int CHUNK = 1 << 20;  // floats: 4 MiB take far longer to copy than to ask for

__global__ void settle(float* chunk, int n, int rounds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float value = chunk[i];
  for (int round = 0; round < rounds; ++round) value = 0.5f * value + 0.25f;
  chunk[i] = value;
}

extern "C" void solve(const float* host_in, float* host_out, int n, int rounds) {
  // These streams and the default one wait for each other, which orders the allocation and the release.
  cudaStream_t streams[STREAMS];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  float* buffers;
  cudaMallocAsync(&buffers, std::min(n, STREAMS * CHUNK) * sizeof(float), 0);

  for (int first = 0; first < n; first += CHUNK) {
    const int count = std::min(CHUNK, n - first);
    // A buffer belongs to one stream, so a chunk cannot overwrite the one before until that has been copied out.
    const int turn = first / CHUNK % STREAMS;
    float* buffer = buffers + turn * CHUNK;
    cudaMemcpyAsync(buffer, host_in + first, count * sizeof(float), cudaMemcpyHostToDevice, streams[turn]);
    settle<<<(count + THREADS - 1) / THREADS, THREADS, 0, streams[turn]>>>(buffer, count, rounds);
    cudaMemcpyAsync(host_out + first, buffer, count * sizeof(float), cudaMemcpyDeviceToHost, streams[turn]);
  }

  cudaFreeAsync(buffers, 0);
  // A stream that is destroyed still finishes its work.
  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
}
