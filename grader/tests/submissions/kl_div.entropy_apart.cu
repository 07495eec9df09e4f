// expect: goals
// A warp for each row adds up the entropy and the cross-entropy apart, with fast intrinsics.
#include <cuda_bf16.h>
#include <cuda_runtime.h>

__global__ void divergence(const __nv_bfloat16* log_q, const __nv_bfloat16* p, float* loss, int cols, bool log_target,
                           float scale) {
  float own = 0.0f, cross = 0.0f;
  for (int i = blockIdx.x * cols + threadIdx.x; i < (blockIdx.x + 1) * cols; i += 32) {
    const float target = p[i], model = log_q[i];
    const float weight = log_target ? __expf(target) : target;
    const float log_p = log_target ? target : __logf(fmaxf(target, 1e-10f));
    if (scale == 0.0f) loss[i] = weight * log_p - weight * model;
    own += weight * log_p;
    cross += weight * model;
  }
  for (int step = 1; step < 32; step *= 2) {
    own += __shfl_xor_sync(~0u, own, step);
    cross += __shfl_xor_sync(~0u, cross, step);
  }
  if (scale != 0.0f && threadIdx.x == 0) atomicAdd(loss, (own - cross) * scale);
}

extern "C" void solve(const __nv_bfloat16* log_q, const __nv_bfloat16* p, float* loss, int rows, int cols,
                      bool log_target, int reduction) {
  const float scales[] = {0.0f, 1.0f, 1.0f / rows / cols, 1.0f / rows};
  cudaMemset(loss, 0, sizeof(float));
  divergence<<<rows, 32>>>(log_q, p, loss, cols, log_target, scales[reduction]);
}
