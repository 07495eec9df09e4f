// Scans one tile of ones in two ways, checks the results, and counts the additions.
#include <cuda_runtime.h>

#include <cstdio>
#include <initializer_list>

constexpr int TILE = 1024;

__device__ int kogge_stone(float* tile) {
  const int t = threadIdx.x;
  int additions = 0;
  for (int distance = 1; distance < TILE; distance *= 2) {
    __syncthreads();  // This round reads what other threads wrote in the last one.
    const float left = t >= distance ? tile[t - distance] : 0.0f;
    __syncthreads();  // No element may change while another thread still has to read it.
    tile[t] += left;
    additions += t >= distance;
  }
  return additions;
}

__device__ int brent_kung(float* tile) {
  int additions = 0;
  for (int stride = 1; stride < TILE; stride *= 2) {
    __syncthreads();  // This round reads what other threads wrote in the last one.
    const int i = 2 * stride * (threadIdx.x + 1) - 1;
    if (i < TILE) tile[i] += tile[i - stride];
    additions += i < TILE;
  }
  for (int stride = TILE / 4; stride > 0; stride /= 2) {
    __syncthreads();  // So does this one.
    const int i = 2 * stride * (threadIdx.x + 1) - 1;
    if (i + stride < TILE) tile[i + stride] += tile[i];
    additions += i + stride < TILE;
  }
  return additions;
}

struct Tally {
  int additions;
  int errors;
};

__global__ void scan_ones(bool use_tree, Tally* tally) {
  __shared__ float tile[TILE];
  tile[threadIdx.x] = 1.0f;
  atomicAdd(&tally->additions, use_tree ? brent_kung(tile) : kogge_stone(tile));
  __syncthreads();  // In the tree, a thread's element may be finished by another thread.
  if (tile[threadIdx.x] != threadIdx.x + 1) atomicAdd(&tally->errors, 1);
}

int main() {
  Tally* tally;
  if (cudaMallocManaged(&tally, sizeof(Tally)) != cudaSuccess) return 1;
  for (const bool use_tree : {false, true}) {
    *tally = {};
    scan_ones<<<1, TILE>>>(use_tree, tally);
    if (cudaDeviceSynchronize() != cudaSuccess || tally->errors > 0) return 1;
    printf("%s: %d additions\n", use_tree ? "Brent-Kung" : "Kogge-Stone", tally->additions);
  }
  cudaFree(tally);
}
