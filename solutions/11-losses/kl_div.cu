// kl_div: each term is added to a running sum in the register where it was computed.
#include <cuda_bf16.h>
#include <cuda_runtime.h>

#include <algorithm>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr int WARPS = THREADS / WARP;
constexpr int PER_BLOCK = 8 * THREADS;  // enough terms to pay for the reduction at the end
constexpr int MAX_BLOCKS = 1024;
constexpr unsigned ALL_LANES = 0xffffffff;

enum Reduction { NONE, SUM, MEAN, BATCH_MEAN };

__device__ float term(float log_q, float p, bool log_target) {
  // The floor makes a probability of zero contribute 0, where 0 * log 0 would be NaN.
  return log_target ? expf(p) * (p - log_q) : p * (logf(fmaxf(p, 1e-10f)) - log_q);
}

__global__ void write_terms(const __nv_bfloat16* log_q, const __nv_bfloat16* p, float* terms, int n, bool log_target) {
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
    terms[i] = term(__bfloat162float(log_q[i]), __bfloat162float(p[i]), log_target);
  }
}

// Adds `scale` times the sum of every thread's `value` to `total`, with one atomic for the whole block.
__device__ void add_block_sum(float value, float scale, float* total) {
  __shared__ float of_warp[WARPS];
  for (int step = WARP / 2; step > 0; step /= 2) value += __shfl_down_sync(ALL_LANES, value, step);
  if (threadIdx.x % WARP == 0) of_warp[threadIdx.x / WARP] = value;
  __syncthreads();  // Thread 0 must not read a warp's sum before that warp has written it.
  if (threadIdx.x == 0) {
    for (int warp = 1; warp < WARPS; ++warp) value += of_warp[warp];
    atomicAdd(total, value * scale);
  }
}

__global__ void sum_terms(const __nv_bfloat16* log_q, const __nv_bfloat16* p, float* loss, int n, bool log_target,
                          float scale) {
  float sum = 0.0f;
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
    sum += term(__bfloat162float(log_q[i]), __bfloat162float(p[i]), log_target);
  }
  add_block_sum(sum, scale, loss);
}

extern "C" void solve(const __nv_bfloat16* log_q, const __nv_bfloat16* p, float* loss, int rows, int cols,
                      bool log_target, int reduction) {
  const int n = rows * cols;
  const int blocks = std::min((n + PER_BLOCK - 1) / PER_BLOCK, MAX_BLOCKS);
  if (reduction == NONE) {
    write_terms<<<blocks, THREADS>>>(log_q, p, loss, n, log_target);
    return;
  }
  const int divisor = reduction == SUM ? 1 : reduction == MEAN ? n : rows;
  cudaMemsetAsync(loss, 0, sizeof(float));
  sum_terms<<<blocks, THREADS>>>(log_q, p, loss, n, log_target, 1.0f / divisor);
}
