// expect: goals
// One launch cuts the merge path into tiles. In another, each element finds its rank in its tile by a search.
#include <cuda_runtime.h>

constexpr int TILE = 512;

__global__ void cut(const float* a, const float* b, int* cuts, int m, int n, int tiles) {
  const int tile = blockIdx.x * blockDim.x + threadIdx.x;
  if (tile > tiles) return;
  const int k = min(tile * TILE, m + n);
  int low = max(0, k - n);
  for (int high = min(k, m); low < high;) {
    const int middle = (low + high) / 2;
    if (a[middle] <= b[k - 1 - middle])
      low = middle + 1;
    else
      high = middle;
  }
  cuts[tile] = low;
}

__global__ void merge_tiles(const float* a, const float* b, const int* cuts, float* out, int total) {
  __shared__ float keys[TILE];
  const int first = blockIdx.x * TILE, size = min(TILE, total - first);
  const int start = cuts[blockIdx.x], m = cuts[blockIdx.x + 1] - start;
  for (int i = threadIdx.x; i < size; i += blockDim.x) keys[i] = i < m ? a[start + i] : b[first - start + i - m];
  __syncthreads();
  for (int i = threadIdx.x; i < size; i += blockDim.x) {
    int low = i < m ? m : 0;
    for (int high = i < m ? size : m; low < high;) {
      const int middle = (low + high) / 2;
      if (i < m ? keys[middle] < keys[i] : keys[middle] <= keys[i])
        low = middle + 1;
      else
        high = middle;
    }
    out[first + i + low - m] = keys[i];
  }
}

extern "C" void solve(const float* a, const float* b, float* out, int m, int n) {
  const int tiles = (m + n + TILE - 1) / TILE;
  if (tiles == 0) return;
  int* cuts;
  cudaMalloc(&cuts, (tiles + 1) * sizeof(int));
  cut<<<tiles / 128 + 1, 128>>>(a, b, cuts, m, n, tiles);
  merge_tiles<<<tiles, 128>>>(a, b, cuts, out, m + n);
  cudaFree(cuts);
}
