// expect: wrong-result
// The exponentials are floats, but each lane adds them up in half.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

__global__ void softmax(const half* x, half* y, int dim, int inner) {
  const int first = blockIdx.x / inner * dim * inner + blockIdx.x % inner;
  float top = -INFINITY;
  for (int d = threadIdx.x; d < dim; d += 32) top = fmaxf(top, x[first + d * inner]);
  for (int step = 1; step < 32; step *= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, step));
  half sum = 0.0f;
  for (int d = threadIdx.x; d < dim; d += 32) sum += __float2half(expf(float(x[first + d * inner]) - top));
  for (int step = 1; step < 32; step *= 2) sum += __shfl_xor_sync(~0u, sum, step);
  for (int d = threadIdx.x; d < dim; d += 32)
    y[first + d * inner] = expf(float(x[first + d * inner]) - top) / float(sum);
}

extern "C" void solve(const half* x, half* y, int outer, int dim, int inner) {
  softmax<<<outer * inner, 32>>>(x, y, dim, inner);
}
