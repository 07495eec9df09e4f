// Threads take one row after another, and leave each at its first padding.
// variant: BLOCKS=8192 THREADS=256; sound
// variant: BLOCKS=8192 THREADS=2; slow: idle lanes
// variant: BLOCKS=16 THREADS=256; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 8192;
constexpr int THREADS = 256;

static int blocks_for(int count) { return std::min(BLOCKS, count / THREADS + 1); }

__global__ void multiply(const int* col, const float* value, const float* x, float* y, int rows, int width) {
  for (int r = blockIdx.x * THREADS + threadIdx.x; r < rows; r += gridDim.x * THREADS) {
    float sum = 0.0f;
    for (int slot = r; slot < width * rows && col[slot] >= 0; slot += rows) sum += value[slot] * x[col[slot]];
    y[r] = sum;
  }
}

extern "C" void solve(const int* col, const float* value, const float* x, float* y, int rows, int cols, int width) {
  multiply<<<blocks_for(rows), THREADS>>>(col, value, x, y, rows, width);
}
