// expect: goals
// One launch cuts the merge path into tiles. In another, each thread merges four keys in registers and stores them.
#include <cuda_runtime.h>

constexpr int TILE = 512;

__device__ int co_rank(const float* a, int m, const float* b, int n, int k) {
  int low = max(0, k - n);
  for (int high = min(k, m); low < high;) {
    const int middle = (low + high) / 2;
    if (a[middle] <= b[k - 1 - middle])
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

__global__ void cut(const float* a, const float* b, int* cuts, int m, int n, int tiles) {
  const int tile = blockIdx.x * blockDim.x + threadIdx.x;
  if (tile <= tiles) cuts[tile] = co_rank(a, m, b, n, min(tile * TILE, m + n));
}

__global__ void merge_tiles(const float* a, const float* b, const int* cuts, float* out, int total) {
  __shared__ float keys[TILE];
  const int first = blockIdx.x * TILE, size = min(TILE, total - first);
  const int start = cuts[blockIdx.x], m = cuts[blockIdx.x + 1] - start;
  for (int i = threadIdx.x; i < size; i += blockDim.x) keys[i] = i < m ? a[start + i] : b[first - start + i - m];
  __syncthreads();

  const int k = min(4 * threadIdx.x, size);
  int i = co_rank(keys, m, keys + m, size - m, k), j = m + k - i;
  float run[4];
  for (float& key : run) key = j < size && (i == m || keys[j] < keys[i]) ? keys[j++] : i < m ? keys[i++] : 0.0f;
  if (k + 4 <= size) {
    *reinterpret_cast<float4*>(out + first + k) = {run[0], run[1], run[2], run[3]};
  } else {
    for (int r = 0; r < 4; ++r)
      if (k + r < size) out[first + k + r] = run[r];
  }
}

extern "C" void solve(const float* a, const float* b, float* out, int m, int n) {
  const int tiles = (m + n + TILE - 1) / TILE;
  if (tiles == 0) return;
  int* cuts;
  cudaMalloc(&cuts, (tiles + 1) * sizeof(int));
  cut<<<tiles / 128 + 1, 128>>>(a, b, cuts, m, n, tiles);
  merge_tiles<<<tiles, TILE / 4>>>(a, b, cuts, out, m + n);
  cudaFree(cuts);
}
