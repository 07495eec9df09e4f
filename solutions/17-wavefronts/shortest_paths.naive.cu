// shortest_paths, first attempt: Floyd-Warshall in place, with a launch for each vertex that paths may go through.
#include <cuda_runtime.h>

constexpr int SIDE = 16;

__global__ void go_through(int* distance, int n, int k) {
  const int i = blockIdx.y * blockDim.y + threadIdx.y;
  const int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n || j >= n) return;
  const int there = distance[i * n + k], onward = distance[k * n + j], known = distance[i * n + j];
  if (there == -1 || onward == -1) return;
  if (known == -1 || there + onward < known) distance[i * n + j] = there + onward;
}

extern "C" void solve(const int* weight, int* distance, int n) {
  cudaMemcpyAsync(distance, weight, sizeof(int) * n * n, cudaMemcpyDeviceToDevice);
  const int blocks = (n + SIDE - 1) / SIDE;
  for (int k = 0; k < n; ++k) go_through<<<dim3(blocks, blocks), dim3(SIDE, SIDE)>>>(distance, n, k);
}
