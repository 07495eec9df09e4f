// expect: goals
// The host counts the labels. A warp for each row uses fast intrinsics and the form with the mixture's entropy.
#include <cuda_bf16.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <vector>

__global__ void divergence(const __nv_bfloat16* log_q, const __nv_bfloat16* log_p, const int* labels, float* loss,
                           float* grad, int cols, float beta, int ignore_index, int kept) {
  const float scale = labels && labels[blockIdx.x] == ignore_index ? 0.0f : 1.0f / kept;
  float sum = 0.0f;
  for (int i = blockIdx.x * cols + threadIdx.x; i < (blockIdx.x + 1) * cols; i += 32) {
    const float lq = log_q[i], lp = log_p[i], q = __expf(lq), p = __expf(lp);
    const float m = q + beta * (p - q), lm = __logf(m);
    sum += beta == 0 ? p * (lp - lq) : beta == 1 ? q * (lq - lp) : beta * p * lp + (1 - beta) * q * lq - m * lm;
    if (grad) grad[i] = scale * (beta == 0 ? -p : beta == 1 ? q * (lq - lp) + q : (1 - beta) * q * (lq - lm));
  }
  for (int step = 1; step < 32; step *= 2) sum += __shfl_xor_sync(~0u, sum, step);
  if (threadIdx.x == 0) atomicAdd(loss, sum * scale);
}

extern "C" void solve(const __nv_bfloat16* log_q, const __nv_bfloat16* log_p, const int* labels, float* loss,
                      float* grad, int rows, int cols, float beta, int ignore_index) {
  std::vector<int> copy(labels ? rows : 0);
  if (labels) cudaMemcpy(copy.data(), labels, rows * sizeof(int), cudaMemcpyDeviceToHost);
  const int kept = rows - std::count(copy.begin(), copy.end(), ignore_index);
  cudaMemset(loss, 0, sizeof(float));
  divergence<<<rows, 32>>>(log_q, log_p, labels, loss, grad, cols, beta, ignore_index, kept);
}
