// merge, first attempt: one thread for each input element, which searches the other array to find its place.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

// How many of the others go before the key. Equal ones do so only if they win ties.
__device__ int count_before(float key, const float* others, int size, bool others_win_ties) {
  int low = 0;
  int high = size;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (others[middle] < key || (others_win_ties && others[middle] == key)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

__global__ void place(const float* a, const float* b, float* out, int m, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < m) out[i + count_before(a[i], b, n, false)] = a[i];
  if (i < n) out[i + count_before(b[i], a, m, true)] = b[i];
}

extern "C" void solve(const float* a, const float* b, float* out, int m, int n) {
  if (m + n == 0) return;
  place<<<(max(m, n) + THREADS - 1) / THREADS, THREADS>>>(a, b, out, m, n);
}
