// Each slot has a stream of its own, whose order protects it, so there are no events.
// variant: BLOCKS=8192 THREADS=256; sound
// variant: BLOCKS=8192 THREADS=1; slow: idle lanes
// variant: BLOCKS=4 THREADS=64; slow: too few warps
#include <algorithm>
#include <climits>

constexpr int BLOCKS = 8192;
constexpr int THREADS = 256;
constexpr int CHUNKS = 16;
constexpr int SLOTS = 3;

__global__ void measure(const int* points, const int* marks, int* gaps, int n, int m) {
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
    const int point = points[i];
    int gap = INT_MAX;
    for (int j = 0; j < m; ++j) gap = min(gap, abs(point - marks[j]));
    gaps[i] = gap;
  }
}

extern "C" void solve(const int* host_points, const int* host_marks, int* host_gaps, int n, int m) {
  const int chunk = (n + CHUNKS - 1) / CHUNKS;
  int *marks, *points, *gaps;
  cudaMallocAsync(&marks, m * sizeof(int), 0);
  cudaMallocAsync(&points, sizeof(int) * SLOTS * chunk, 0);
  cudaMallocAsync(&gaps, sizeof(int) * SLOTS * chunk, 0);
  cudaMemcpy(marks, host_marks, m * sizeof(int), cudaMemcpyHostToDevice);

  cudaStream_t streams[SLOTS];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  for (int first = 0; first < n; first += chunk) {
    const int count = std::min(chunk, n - first), slot = first / chunk % SLOTS, at = slot * chunk;
    const int blocks = std::min(BLOCKS, (count + THREADS - 1) / THREADS);
    cudaMemcpyAsync(points + at, host_points + first, count * sizeof(int), cudaMemcpyHostToDevice, streams[slot]);
    measure<<<blocks, THREADS, 0, streams[slot]>>>(points + at, marks, gaps + at, count, m);
    cudaMemcpyAsync(host_gaps + first, gaps + at, count * sizeof(int), cudaMemcpyDeviceToHost, streams[slot]);
  }
  cudaDeviceSynchronize();

  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
  cudaFreeAsync(gaps, 0);
  cudaFreeAsync(points, 0);
  cudaFreeAsync(marks, 0);
}
