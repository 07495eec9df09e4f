// fix_shuffle, the timid repair: a thread for each row needs no shuffles, and its warp reads 32 rows at once.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void measure_steps(const int* x, int* rises, int* jump, int rows, int cols) {
  const int row = blockIdx.x * THREADS + threadIdx.x;
  if (row >= rows) return;
  const int* samples = &x[row * cols];

  int count = 0;
  int largest = 0;
  for (int col = 1; col < cols; ++col) {
    const int step = samples[col] - samples[col - 1];
    count += step > 0;
    largest = max(largest, abs(step));
  }
  rises[row] = count;
  jump[row] = largest;
}

extern "C" void solve(const int* x, int* rises, int* jump, int rows, int cols) {
  measure_steps<<<(rows + THREADS - 1) / THREADS, THREADS>>>(x, rises, jump, rows, cols);
}
