// Each block is one warp, and takes one row after another. It loads a few strips ahead, and scans each with shuffles.
// variant: BLOCKS=4096 LANES=32 STRIPS=4; sound
// variant: BLOCKS=4096 LANES=1 STRIPS=1; slow: idle lanes
// variant: BLOCKS=96 LANES=32 STRIPS=4; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 4096;
constexpr int LANES = 32;
constexpr int STRIPS = 4;
constexpr unsigned MASK = 0xffffffff >> (32 - LANES);

__global__ void scan_rows(const float* a, const float* b, float* h, int rows, int cols) {
  const int lane = threadIdx.x;
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    const int end = (row + 1) * cols;
    float carry = 0.0f;
    for (int first = row * cols + lane; first - lane < end; first += STRIPS * LANES) {
      float scales[STRIPS], shifts[STRIPS];
#pragma unroll
      for (int j = 0; j < STRIPS; ++j) {
        scales[j] = first + j * LANES < end ? a[first + j * LANES] : 1.0f;
        shifts[j] = first + j * LANES < end ? b[first + j * LANES] : 0.0f;
      }
#pragma unroll
      for (int j = 0; j < STRIPS; ++j) {
        for (int step = 1; step < LANES; step *= 2) {
          const float scale = __shfl_up_sync(MASK, scales[j], step), shift = __shfl_up_sync(MASK, shifts[j], step);
          if (lane >= step) {
            shifts[j] += scales[j] * shift;
            scales[j] *= scale;
          }
        }
        const float state = scales[j] * carry + shifts[j];
        if (first + j * LANES < end) h[first + j * LANES] = state;
        carry = __shfl_sync(MASK, state, LANES - 1);
      }
    }
  }
}

extern "C" void solve(const float* a, const float* b, float* h, int rows, int cols) {
  scan_rows<<<std::min(BLOCKS, rows), LANES>>>(a, b, h, rows, cols);
}
