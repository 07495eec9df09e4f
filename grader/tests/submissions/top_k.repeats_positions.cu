// expect: wrong-result
// A winner is struck out with minus infinity, so it can win again in a row with fewer than k finite elements.
#include <cmath>

__global__ void search(float* x, float* values, int* index, int cols, int k) {
  float* row = x + blockIdx.x * cols;
  for (int place = blockIdx.x * k; place < (blockIdx.x + 1) * k; ++place) {
    int best = 0;
    for (int col = 1; col < cols; ++col) {
      if (row[col] > row[best]) best = col;
    }
    values[place] = row[best];
    index[place] = best;
    row[best] = -INFINITY;
  }
}

extern "C" void solve(const float* x, float* values, int* index, int rows, int cols, int k) {
  float* copy;
  cudaMalloc(&copy, sizeof(float) * rows * cols);
  cudaMemcpy(copy, x, sizeof(float) * rows * cols, cudaMemcpyDeviceToDevice);
  search<<<rows, 1>>>(copy, values, index, cols, k);
  cudaFree(copy);
}
