// edit_distance, first attempt: the whole table is in global memory, and each launch fills one wave of it.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void fill_wave(const unsigned char* a, const unsigned char* b, int* table, int m, int n, int wave) {
  const int i = max(wave - n, 0) + blockIdx.x * blockDim.x + threadIdx.x;
  const int j = wave - i;
  if (i > m || j < 0) return;
  const int pitch = n + 1;
  int* cell = &table[i * pitch + j];
  if (i == 0 || j == 0)
    *cell = wave;
  else
    *cell = min(cell[-pitch - 1] + (a[i - 1] != b[j - 1]), min(cell[-pitch], cell[-1]) + 1);
}

extern "C" void solve(const unsigned char* a, const unsigned char* b, int* distance, int m, int n) {
  const int cells = (m + 1) * (n + 1);
  int* table;
  cudaMallocAsync(&table, cells * sizeof(int), 0);
  const int blocks = min(m, n) / THREADS + 1;
  for (int wave = 0; wave <= m + n; ++wave) fill_wave<<<blocks, THREADS>>>(a, b, table, m, n, wave);
  cudaMemcpyAsync(distance, &table[cells - 1], sizeof(int), cudaMemcpyDeviceToDevice);
  cudaFreeAsync(table, 0);
}
