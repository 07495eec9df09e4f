// long_sum: every row is cut into pieces, so that a few rows still fill the GPU. Each warp adds up one piece.
#include <cuda_bf16.h>
#include <cuda_runtime.h>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr int PER_THREAD = 32;
constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void add_pieces(const __nv_bfloat16* x, float* out, int cols) {
  const int row = blockIdx.y;
  float sum = 0.0f;  // In bf16, a sum that has reached 256 no longer grows by 1.
  for (int col = blockIdx.x * THREADS + threadIdx.x; col < cols; col += gridDim.x * THREADS) {
    sum += __bfloat162float(x[row * cols + col]);
  }
  for (int distance = WARP / 2; distance > 0; distance /= 2) sum += __shfl_down_sync(ALL_LANES, sum, distance);
  if (threadIdx.x % WARP == 0) atomicAdd(&out[row], sum);
}

extern "C" void solve(const __nv_bfloat16* x, float* out, int rows, int cols) {
  constexpr int PER_BLOCK = THREADS * PER_THREAD;
  const dim3 grid((cols + PER_BLOCK - 1) / PER_BLOCK, rows);
  cudaMemsetAsync(out, 0, rows * sizeof(float));
  add_pieces<<<grid, THREADS>>>(x, out, cols);
}
