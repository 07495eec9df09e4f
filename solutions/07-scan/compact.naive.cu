// compact, first attempt: write a 1 for each element that is kept, scan that whole array, and copy each to its place.
#include <cuda_runtime.h>

constexpr int THREADS = 256;
constexpr int RUN = 64;

__global__ void mark(const float* x, int* places, int n, float threshold) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) places[i] = x[i] > threshold;
}

__global__ void add_runs(const int* numbers, int* totals, int n) {
  const int run = blockIdx.x * blockDim.x + threadIdx.x;
  if (run * RUN >= n) return;
  int sum = 0;
  for (int i = run * RUN; i < min(n, (run + 1) * RUN); ++i) sum += numbers[i];
  totals[run] = sum;
}

__global__ void scan_runs(int* numbers, const int* totals, int n) {
  const int run = blockIdx.x * blockDim.x + threadIdx.x;
  if (run * RUN >= n) return;
  int sum = run > 0 ? totals[run - 1] : 0;
  for (int i = run * RUN; i < min(n, (run + 1) * RUN); ++i) numbers[i] = sum += numbers[i];
}

// An inclusive scan, in place.
void scan(int* numbers, int n) {
  const int runs = (n + RUN - 1) / RUN;
  const int blocks = (runs + THREADS - 1) / THREADS;
  int* totals;
  cudaMallocAsync(&totals, runs * sizeof(int), 0);
  if (runs > 1) {
    add_runs<<<blocks, THREADS>>>(numbers, totals, n);
    scan(totals, runs);
  }
  scan_runs<<<blocks, THREADS>>>(numbers, totals, n);
  cudaFreeAsync(totals, 0);
}

__global__ void copy_marked(const float* x, const int* places, float* out, int* count, int n, float threshold) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && x[i] > threshold) out[places[i] - 1] = x[i];
  if (i == n - 1) *count = places[i];
}

extern "C" void solve(const float* x, float* out, int* count, int n, float threshold) {
  const int blocks = (n + THREADS - 1) / THREADS;
  int* places;
  cudaMallocAsync(&places, n * sizeof(int), 0);
  mark<<<blocks, THREADS>>>(x, places, n, threshold);
  scan(places, n);
  copy_marked<<<blocks, THREADS>>>(x, places, out, count, n, threshold);
  cudaFreeAsync(places, 0);
}
