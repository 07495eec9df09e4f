// fix_streams, the timid repair: one stream puts everything in order, so no upload runs beside a download.
#include <cuda_runtime.h>

#include <algorithm>

constexpr int THREADS = 256;
constexpr int CHUNKS = 16;

__global__ void decode(const int* codes, const float* table, float* values, int n) {
  const int i = blockIdx.x * THREADS + threadIdx.x;
  if (i < n) values[i] = table[codes[i]];
}

extern "C" void solve(const int* host_codes, const float* host_table, float* host_out, int n, int entries) {
  const int chunk = (n + CHUNKS - 1) / CHUNKS;
  int* codes;
  float *table, *values;
  cudaMallocAsync(&table, entries * sizeof(float), 0);
  cudaMallocAsync(&codes, chunk * sizeof(int), 0);
  cudaMallocAsync(&values, chunk * sizeof(float), 0);

  cudaMemcpyAsync(table, host_table, entries * sizeof(float), cudaMemcpyHostToDevice);
  for (int first = 0; first < n; first += chunk) {
    const int count = std::min(chunk, n - first);
    cudaMemcpyAsync(codes, host_codes + first, count * sizeof(int), cudaMemcpyHostToDevice);
    decode<<<(count + THREADS - 1) / THREADS, THREADS>>>(codes, table, values, count);
    cudaMemcpyAsync(host_out + first, values, count * sizeof(float), cudaMemcpyDeviceToHost);
  }

  cudaFreeAsync(values, 0);
  cudaFreeAsync(codes, 0);
  cudaFreeAsync(table, 0);
}
