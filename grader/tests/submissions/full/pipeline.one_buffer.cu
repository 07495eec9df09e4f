// expect: race
// Two streams share one buffer, which goes wrong only when there is a second chunk.
#include <algorithm>

constexpr int CHUNK = 1 << 20;

__global__ void settle(float* x, int n, int rounds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float value = x[i];
  for (int round = 0; round < rounds; ++round) value = value / 2 + 0.25f;
  x[i] = value;
}

extern "C" void solve(const float* host_in, float* host_out, int n, int rounds) {
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  float* x;
  cudaMalloc(&x, CHUNK * sizeof(float));
  for (int first = 0; first < n; first += CHUNK) {
    const int count = std::min(CHUNK, n - first);
    cudaStream_t stream = streams[first / CHUNK % 2];
    cudaMemcpyAsync(x, host_in + first, count * sizeof(float), cudaMemcpyHostToDevice, stream);
    settle<<<(count + 255) / 256, 256, 0, stream>>>(x, count, rounds);
    cudaMemcpyAsync(host_out + first, x, count * sizeof(float), cudaMemcpyDeviceToHost, stream);
  }
  cudaFree(x);
  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
}
