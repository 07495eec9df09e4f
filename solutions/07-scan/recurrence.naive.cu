// recurrence, first attempt: one thread runs the loop of each row.
#include <cuda_runtime.h>

constexpr int THREADS = 64;

__global__ void run_rows(const float* a, const float* b, float* h, int rows, int cols) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float state = 0.0f;
  for (int i = row * cols; i < (row + 1) * cols; ++i) h[i] = state = a[i] * state + b[i];
}

extern "C" void solve(const float* a, const float* b, float* h, int rows, int cols) {
  run_rows<<<(rows + THREADS - 1) / THREADS, THREADS>>>(a, b, h, rows, cols);
}
