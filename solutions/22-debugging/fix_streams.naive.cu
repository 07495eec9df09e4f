// fix_streams, the timid repair: one stream puts everything in order, so no copy runs beside a kernel or another copy.
#include <cuda_runtime.h>

#include <algorithm>
#include <climits>

constexpr int THREADS = 256;
constexpr int CHUNKS = 16;

__global__ void measure(const int* points, const int* marks, int* gaps, int n, int m) {
  const int i = blockIdx.x * THREADS + threadIdx.x;
  if (i >= n) return;
  const int point = points[i];
  int gap = INT_MAX;
  for (int j = 0; j < m; ++j) gap = min(gap, abs(point - marks[j]));
  gaps[i] = gap;
}

extern "C" void solve(const int* host_points, const int* host_marks, int* host_gaps, int n, int m) {
  const int chunk = (n + CHUNKS - 1) / CHUNKS;
  int *marks, *points, *gaps;
  cudaMallocAsync(&marks, m * sizeof(int), 0);
  cudaMallocAsync(&points, chunk * sizeof(int), 0);
  cudaMallocAsync(&gaps, chunk * sizeof(int), 0);

  cudaMemcpyAsync(marks, host_marks, m * sizeof(int), cudaMemcpyHostToDevice);
  for (int first = 0; first < n; first += chunk) {
    const int count = std::min(chunk, n - first);
    cudaMemcpyAsync(points, host_points + first, count * sizeof(int), cudaMemcpyHostToDevice);
    measure<<<(count + THREADS - 1) / THREADS, THREADS>>>(points, marks, gaps, count, m);
    cudaMemcpyAsync(host_gaps + first, gaps, count * sizeof(int), cudaMemcpyDeviceToHost);
  }

  cudaFreeAsync(gaps, 0);
  cudaFreeAsync(points, 0);
  cudaFreeAsync(marks, 0);
}
