// cross_entropy: the forward pass stores every log-probability, and the backward pass reads them back.
#include <cuda_bf16.h>
#include <cuda_runtime.h>

#include <cfloat>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr unsigned ALL_LANES = 0xffffffff;

// A warp for each row.
__global__ void forward(const __nv_bfloat16* logits, const int* labels, float* log_p, float* loss, int cols) {
  const int row = blockIdx.x;
  logits += row * cols;

  float top = -FLT_MAX;
  for (int col = threadIdx.x; col < cols; col += WARP) top = fmaxf(top, __bfloat162float(logits[col]));
  for (int step = WARP / 2; step > 0; step /= 2) top = fmaxf(top, __shfl_xor_sync(ALL_LANES, top, step));
  float sum = 0.0f;
  for (int col = threadIdx.x; col < cols; col += WARP) sum += expf(__bfloat162float(logits[col]) - top);
  for (int step = WARP / 2; step > 0; step /= 2) sum += __shfl_xor_sync(ALL_LANES, sum, step);

  const float log_sum = logf(sum);
  const int label = labels[row];
  for (int col = threadIdx.x; col < cols; col += WARP) {
    const float value = (__bfloat162float(logits[col]) - top) - log_sum;
    log_p[row * cols + col] = value;
    if (col == label) loss[row] = -value;
  }
}

__global__ void backward(const float* log_p, const int* labels, __nv_bfloat16* grad, int n, int cols) {
  const int i = blockIdx.x * THREADS + threadIdx.x;
  if (i < n) grad[i] = __float2bfloat16(expf(log_p[i]) - (i % cols == labels[i / cols] ? 1.0f : 0.0f));
}

extern "C" void solve(const __nv_bfloat16* logits, const int* labels, float* loss, __nv_bfloat16* grad, int rows,
                      int cols) {
  const int n = rows * cols;
  float* log_p = nullptr;
  cudaMallocAsync(&log_p, n * sizeof(float), 0);
  forward<<<rows, WARP>>>(logits, labels, log_p, loss, cols);
  backward<<<(n + THREADS - 1) / THREADS, THREADS>>>(log_p, labels, grad, n, cols);
  cudaFreeAsync(log_p, 0);
}
