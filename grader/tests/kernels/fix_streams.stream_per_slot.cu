// Each slot has a stream of its own, whose order protects it, so there are no events.
// variant: BLOCKS=8192 THREADS=256; sound
// variant: BLOCKS=64 THREADS=1; slow: idle lanes
// variant: BLOCKS=2 THREADS=32; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 8192;
constexpr int THREADS = 256;
constexpr int CHUNKS = 16;
constexpr int SLOTS = 3;

__global__ void decode(const int* codes, const float* table, float* values, int n) {
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) values[i] = table[codes[i]];
}

extern "C" void solve(const int* host_codes, const float* host_table, float* host_out, int n, int entries) {
  const int chunk = (n + CHUNKS - 1) / CHUNKS;
  int* codes;
  float *table, *values;
  cudaMallocAsync(&table, entries * sizeof(float), 0);
  cudaMallocAsync(&codes, sizeof(int) * SLOTS * chunk, 0);
  cudaMallocAsync(&values, sizeof(float) * SLOTS * chunk, 0);
  cudaMemcpy(table, host_table, entries * sizeof(float), cudaMemcpyHostToDevice);

  cudaStream_t streams[SLOTS];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  for (int first = 0; first < n; first += chunk) {
    const int count = std::min(chunk, n - first), slot = first / chunk % SLOTS, at = slot * chunk;
    const int blocks = std::min(BLOCKS, (count + THREADS - 1) / THREADS);
    cudaMemcpyAsync(codes + at, host_codes + first, count * sizeof(int), cudaMemcpyHostToDevice, streams[slot]);
    decode<<<blocks, THREADS, 0, streams[slot]>>>(codes + at, table, values + at, count);
    cudaMemcpyAsync(host_out + first, values + at, count * sizeof(float), cudaMemcpyDeviceToHost, streams[slot]);
  }
  cudaDeviceSynchronize();

  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
  cudaFreeAsync(values, 0);
  cudaFreeAsync(codes, 0);
  cudaFreeAsync(table, 0);
}
