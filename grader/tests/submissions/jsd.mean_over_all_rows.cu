// expect: wrong-result
// Ignored rows add nothing, but they are still counted in the divisor.
#include <cuda_bf16.h>
#include <cuda_runtime.h>

__global__ void divergence(const __nv_bfloat16* log_q, const __nv_bfloat16* log_p, const int* labels, float* loss,
                           float* grad, int rows, int cols, float beta, int ignore_index) {
  const int i = blockIdx.x;
  const float scale = labels && labels[i / cols] == ignore_index ? 0.0f : 1.0f / rows;
  const float lq = log_q[i], lp = log_p[i], q = expf(lq), p = expf(lp), lm = logf(beta * p + (1 - beta) * q);
  const float from_q = (1 - beta) * q * (lq - lm);
  atomicAdd(loss, scale * (beta == 0 ? p * (lp - lq) : beta == 1 ? q * (lq - lp) : beta * p * (lp - lm) + from_q));
  if (grad) grad[i] = scale * (beta == 0 ? -p : beta == 1 ? q * (lq - lp + 1) : from_q);
}

extern "C" void solve(const __nv_bfloat16* log_q, const __nv_bfloat16* log_p, const int* labels, float* loss,
                      float* grad, int rows, int cols, float beta, int ignore_index) {
  cudaMemset(loss, 0, sizeof(float));
  divergence<<<rows * cols, 1>>>(log_q, log_p, labels, loss, grad, rows, cols, beta, ignore_index);
}
