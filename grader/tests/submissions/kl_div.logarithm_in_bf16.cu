// expect: wrong-result
// The logarithm of p is rounded to bfloat16 before log_q is subtracted.
#include <cuda_bf16.h>
#include <cuda_runtime.h>

__global__ void divergence(const __nv_bfloat16* log_q, const __nv_bfloat16* p, float* loss, bool log_target,
                           float scale) {
  const float target = p[blockIdx.x], model = log_q[blockIdx.x];
  const float log_p = log_target ? target : __bfloat162float(__float2bfloat16(logf(fmaxf(target, 1e-10f))));
  const float term = (log_target ? expf(target) : target) * (log_p - model);
  if (scale == 0.0f) loss[blockIdx.x] = term;
  if (scale != 0.0f) atomicAdd(loss, term * scale);
}

extern "C" void solve(const __nv_bfloat16* log_q, const __nv_bfloat16* p, float* loss, int rows, int cols,
                      bool log_target, int reduction) {
  const float scales[] = {0.0f, 1.0f, 1.0f / rows / cols, 1.0f / rows};
  cudaMemset(loss, 0, sizeof(float));
  divergence<<<rows * cols, 1>>>(log_q, p, loss, log_target, scales[reduction]);
}
