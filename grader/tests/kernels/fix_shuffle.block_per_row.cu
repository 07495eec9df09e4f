// Blocks take one row after another. A thread loads both samples of a step, and a shared tree joins the threads.
// variant: BLOCKS=16384 THREADS=128; sound
// variant: BLOCKS=16384 THREADS=1; slow: idle lanes
// variant: BLOCKS=32 THREADS=128; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 16384;
constexpr int THREADS = 128;

__global__ void measure_steps(const int* x, int* rises, int* jump, int rows, int cols) {
  __shared__ int counts[THREADS], jumps[THREADS];
  const int t = threadIdx.x;
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    int count = 0, largest = 0;
    for (int col = t + 1; col < cols; col += THREADS) {
      const int step = x[row * cols + col] - x[row * cols + col - 1];
      count += step > 0;
      largest = max(largest, abs(step));
    }
    __syncthreads();  // The last row's tree may still be being read.
    counts[t] = count;
    jumps[t] = largest;
    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
      __syncthreads();  // This round reads what the last one wrote.
      if (t < stride) {
        counts[t] += counts[t + stride];
        jumps[t] = max(jumps[t], jumps[t + stride]);
      }
    }
    if (t == 0) {
      rises[row] = counts[0];
      jump[row] = jumps[0];
    }
  }
}

extern "C" void solve(const int* x, int* rises, int* jump, int rows, int cols) {
  measure_steps<<<std::min(BLOCKS, rows), THREADS>>>(x, rises, jump, rows, cols);
}
