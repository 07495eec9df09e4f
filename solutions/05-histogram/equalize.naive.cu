// equalize, naive: a global atomic for each pixel, and a trip to the host to make the table.
#include <cuda_runtime.h>

constexpr int LEVELS = 256;
constexpr int THREADS = 256;

__global__ void count_levels(const unsigned char* in, unsigned* counts, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&counts[in[i]], 1u);
}

__global__ void look_up(const unsigned char* in, const unsigned char* table, unsigned char* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = table[in[i]];
}

void make_table(const unsigned* counts, unsigned char* table, int n) {
  long long at_most = 0, darkest = 0;
  for (int level = 0; level < LEVELS; ++level) {
    at_most += counts[level];
    if (darkest == 0) darkest = at_most;
    table[level] = darkest == n ? level : (LEVELS - 1) * (at_most - darkest) / (n - darkest);
  }
}

extern "C" void solve(const unsigned char* in, unsigned char* out, int n) {
  const int blocks = (n + THREADS - 1) / THREADS;
  unsigned host_counts[LEVELS], *counts;
  unsigned char host_table[LEVELS], *table;
  cudaMalloc(&counts, sizeof host_counts);
  cudaMalloc(&table, sizeof host_table);
  cudaMemset(counts, 0, sizeof host_counts);

  count_levels<<<blocks, THREADS>>>(in, counts, n);
  cudaMemcpy(host_counts, counts, sizeof host_counts, cudaMemcpyDeviceToHost);
  make_table(host_counts, host_table, n);
  cudaMemcpy(table, host_table, sizeof host_table, cudaMemcpyHostToDevice);
  look_up<<<blocks, THREADS>>>(in, table, out, n);

  cudaFree(counts);
  cudaFree(table);
}
