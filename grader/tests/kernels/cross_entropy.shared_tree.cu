// Blocks take one row after another. A thread rescales only when its maximum grows, and shared trees join the threads.
// variant: BLOCKS=4096 THREADS=512; sound
// variant: BLOCKS=4096 THREADS=2; slow: idle lanes
// variant: BLOCKS=32 THREADS=128; slow: too few warps
#include <cuda_bf16.h>

#include <algorithm>
#include <cfloat>

constexpr int BLOCKS = 4096;
constexpr int THREADS = 512;

template <class Join>
__device__ float block_reduce(float value, Join join) {
  __shared__ float partial[THREADS];
  __syncthreads();  // An earlier call's result may still be being read.
  partial[threadIdx.x] = value;
  for (int stride = THREADS / 2; stride > 0; stride /= 2) {
    __syncthreads();  // This round reads what the last one wrote.
    if (threadIdx.x < stride) partial[threadIdx.x] = join(partial[threadIdx.x], partial[threadIdx.x + stride]);
  }
  __syncthreads();  // Every thread reads what thread 0 wrote last.
  return partial[0];
}

__global__ void classify(const __nv_bfloat16* __restrict__ logits, const int* labels, float* loss,
                         __nv_bfloat16* __restrict__ grad, int rows, int cols) {
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    float mine = -FLT_MAX, sum = 0.0f;
    for (int col = threadIdx.x; col < cols; col += THREADS) {
      const float score = __bfloat162float(logits[row * cols + col]);
      const float smaller = __expf(-fabsf(score - mine));
      sum = score > mine ? sum * smaller + 1.0f : sum + smaller;
      mine = fmaxf(mine, score);
    }
    const float top = block_reduce(mine, [](float a, float b) { return fmaxf(a, b); });
    const float total = top + __logf(block_reduce(sum * __expf(mine - top), [](float a, float b) { return a + b; }));
    const int label = labels[row];
    if (threadIdx.x == 0) loss[row] = total - __bfloat162float(logits[row * cols + label]);
    for (int col = threadIdx.x; col < cols; col += THREADS) {
      const float probability = __expf(__bfloat162float(logits[row * cols + col]) - total);
      grad[row * cols + col] = __float2bfloat16(probability - (col == label ? 1.0f : 0.0f));
    }
  }
}

extern "C" void solve(const __nv_bfloat16* logits, const int* labels, float* loss, __nv_bfloat16* grad, int rows,
                      int cols) {
  classify<<<std::min(BLOCKS, rows), THREADS>>>(logits, labels, loss, grad, rows, cols);
}
