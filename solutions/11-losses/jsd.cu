// jsd: a small kernel counts the rows, and then one pass over the inputs gives both the loss and its gradient.
#include <cuda_bf16.h>
#include <cuda_runtime.h>

#include <algorithm>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr int WARPS = THREADS / WARP;
constexpr int PER_BLOCK = 8 * THREADS;  // enough terms to pay for the reduction at the end
constexpr int MAX_BLOCKS = 1024;
constexpr unsigned ALL_LANES = 0xffffffff;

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

__device__ bool is_kept(const int* labels, int row, int ignore_index) {
  return labels == nullptr || labels[row] != ignore_index;
}

// A float counts exactly up to 2^24, far more rows than there can be.
__global__ void count_rows(const int* labels, float* count, int rows, int ignore_index) {
  const int row = blockIdx.x * THREADS + threadIdx.x;
  add_block_sum(row < rows && is_kept(labels, row, ignore_index) ? 1.0f : 0.0f, 1.0f, count);
}

// One element's share of its row's loss, and the derivative of that by log_q.
struct Term {
  float loss;
  float slope;
};

__device__ Term term(float log_q, float log_p, float beta) {
  const float q = expf(log_q), p = expf(log_p);
  if (beta == 0.0f) return {p * (log_p - log_q), -p};
  if (beta == 1.0f) return {q * (log_q - log_p), q * (log_q - log_p + 1.0f)};
  const float log_m = logf(beta * p + (1.0f - beta) * q);
  const float from_q = (1.0f - beta) * q * (log_q - log_m);
  return {beta * p * (log_p - log_m) + from_q, from_q};
}

__global__ void loss_and_grad(const __nv_bfloat16* log_q, const __nv_bfloat16* log_p, const int* labels,
                              const float* count, float* loss, float* grad, int n, int cols, float beta,
                              int ignore_index) {
  // With no rows to average over, the sum is zero and so is the loss.
  const float scale = 1.0f / fmaxf(*count, 1.0f);
  float sum = 0.0f;
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
    Term mine = {};
    if (is_kept(labels, i / cols, ignore_index))
      mine = term(__bfloat162float(log_q[i]), __bfloat162float(log_p[i]), beta);
    sum += mine.loss;
    if (grad != nullptr) grad[i] = mine.slope * scale;
  }
  add_block_sum(sum, scale, loss);
}

extern "C" void solve(const __nv_bfloat16* log_q, const __nv_bfloat16* log_p, const int* labels, float* loss,
                      float* grad, int rows, int cols, float beta, int ignore_index) {
  float* count = nullptr;
  cudaMallocAsync(&count, sizeof(float), 0);
  cudaMemsetAsync(count, 0, sizeof(float));
  count_rows<<<(rows + THREADS - 1) / THREADS, THREADS>>>(labels, count, rows, ignore_index);

  const int n = rows * cols;
  const int blocks = std::min((n + PER_BLOCK - 1) / PER_BLOCK, MAX_BLOCKS);
  cudaMemsetAsync(loss, 0, sizeof(float));
  loss_and_grad<<<blocks, THREADS>>>(log_q, log_p, labels, count, loss, grad, n, cols, beta, ignore_index);
  cudaFreeAsync(count, 0);
}
