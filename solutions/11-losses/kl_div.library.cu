// kl_div with Thrust: transform_reduce fuses the terms with their sum.
#include <cuda_bf16.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

#include "../common/thrust_pooled.cuh"

enum Reduction { NONE, SUM, MEAN, BATCH_MEAN };

struct Term {
  const __nv_bfloat16* log_q;
  const __nv_bfloat16* p;
  bool log_target;

  __host__ __device__ float operator()(int i) const {
    const float model = __bfloat162float(log_q[i]), target = __bfloat162float(p[i]);
    return log_target ? expf(target) * (target - model) : target * (logf(fmaxf(target, 1e-10f)) - model);
  }
};

extern "C" void solve(const __nv_bfloat16* log_q, const __nv_bfloat16* p, float* loss, int rows, int cols,
                      bool log_target, int reduction) {
  const int n = rows * cols;
  const thrust::counting_iterator<int> first(0);
  const Term term{log_q, p, log_target};
  if (reduction == NONE) {
    thrust::transform(pooled(), first, first + n, loss, term);
    return;
  }
  const float sum = thrust::transform_reduce(pooled(), first, first + n, term, 0.0f, cuda::std::plus<float>{});
  const float result = sum / (reduction == SUM ? 1 : reduction == MEAN ? n : rows);
  cudaMemcpy(loss, &result, sizeof result, cudaMemcpyHostToDevice);
}
