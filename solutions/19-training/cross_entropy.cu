// cross_entropy: a block for each row. One pass finds the log-sum-exp, and a second writes the gradient from the
// scores.
#include <cuda_bf16.h>
#include <cuda_runtime.h>

#include <cfloat>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr int WARPS = THREADS / WARP;
constexpr unsigned ALL_LANES = 0xffffffff;

// Stands for the sum of exp(x) over some values, as sum * exp(top).
struct ExpSum {
  float top;
  float sum;
};

__device__ ExpSum merge(ExpSum a, ExpSum b) {
  const float top = fmaxf(a.top, b.top);
  return {top, a.sum * __expf(a.top - top) + b.sum * __expf(b.top - top)};
}

// Every thread gets the summary of the whole block.
__device__ ExpSum block_merge(ExpSum mine) {
  __shared__ ExpSum of_warp[WARPS];
  for (int step = WARP / 2; step > 0; step /= 2) {
    mine = merge(mine, {__shfl_down_sync(ALL_LANES, mine.top, step), __shfl_down_sync(ALL_LANES, mine.sum, step)});
  }
  if (threadIdx.x % WARP == 0) of_warp[threadIdx.x / WARP] = mine;
  __syncthreads();  // No thread may read a warp's summary before that warp has written it.
  ExpSum total = of_warp[0];
  for (int warp = 1; warp < WARPS; ++warp) total = merge(total, of_warp[warp]);
  return total;
}

__global__ void loss_and_grad(const __nv_bfloat16* __restrict__ logits, const int* labels, float* loss,
                              __nv_bfloat16* __restrict__ grad, int cols) {
  logits += blockIdx.x * cols;
  grad += blockIdx.x * cols;
  const int label = labels[blockIdx.x];

  // Starting from -infinity would compute -inf - -inf, which is NaN, if the first score were -infinity too.
  ExpSum total = {-FLT_MAX, 0.0f};
  for (int col = threadIdx.x; col < cols; col += THREADS) total = merge(total, {__bfloat162float(logits[col]), 1.0f});
  total = block_merge(total);

  // The loss comes from the score, since the label's probability may round to zero.
  if (threadIdx.x == 0) loss[blockIdx.x] = (total.top - __bfloat162float(logits[label])) + logf(total.sum);

  // The 1 is subtracted in float: a probability near 1 would lose its distance from 1 in bfloat16.
  const float scale = 1.0f / total.sum;
  for (int col = threadIdx.x; col < cols; col += THREADS) {
    const float probability = __expf(__bfloat162float(logits[col]) - total.top) * scale;
    grad[col] = __float2bfloat16(col == label ? probability - 1.0f : probability);
  }
}

extern "C" void solve(const __nv_bfloat16* logits, const int* labels, float* loss, __nv_bfloat16* grad, int rows,
                      int cols) {
  loss_and_grad<<<rows, THREADS>>>(logits, labels, loss, grad, cols);
}
