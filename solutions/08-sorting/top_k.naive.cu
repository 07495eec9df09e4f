// top_k, first attempt: a block searches its row k times, each time for the best element after the last one found.
#include <cuda_runtime.h>

#include <climits>
#include <cmath>

constexpr int THREADS = 256;

struct Element {
  float value;
  int col;
};

__device__ bool goes_before(Element a, Element b) { return a.value > b.value || (a.value == b.value && a.col < b.col); }

__device__ Element best_in_block(Element own) {
  __shared__ Element best[THREADS];
  const int t = threadIdx.x;
  __syncthreads();  // The last search's result may still be being read.
  best[t] = own;
  for (int stride = THREADS / 2; stride > 0; stride /= 2) {
    __syncthreads();  // This round reads what the last one wrote.
    if (t < stride && goes_before(best[t + stride], best[t])) best[t] = best[t + stride];
  }
  __syncthreads();  // Every thread reads what thread 0 wrote last.
  return best[0];
}

__global__ void search_rows(const float* x, float* values, int* index, int cols, int k) {
  const float* row = x + blockIdx.x * cols;
  Element last = {INFINITY, -1};
  for (int found = 0; found < k; ++found) {
    Element best = {-INFINITY, INT_MAX};
    for (int col = threadIdx.x; col < cols; col += THREADS) {
      const Element element = {row[col], col};
      if (goes_before(last, element) && goes_before(element, best)) best = element;
    }
    last = best_in_block(best);
    if (threadIdx.x == 0) {
      values[blockIdx.x * k + found] = last.value;
      index[blockIdx.x * k + found] = last.col;
    }
  }
}

extern "C" void solve(const float* x, float* values, int* index, int rows, int cols, int k) {
  search_rows<<<rows, THREADS>>>(x, values, index, cols, k);
}
