// expect: goals
// One kernel for every axis: a block's x runs across lines and its y along them. The output is exp(x - logsumexp).
#include <cuda_runtime.h>

__global__ void softmax(const float* x, float* y, int lines, int dim, int inner) {
  __shared__ float tops[256], sums[256];
  const int line = blockIdx.x * blockDim.x + threadIdx.x, t = threadIdx.y * blockDim.x + threadIdx.x;
  const int first = line / inner * dim * inner + line % inner, end = line < lines ? dim : 0;
  float top = -1e30f, sum = 0.0f;
  for (int d = threadIdx.y; d < end; d += blockDim.y) {
    const float value = x[first + d * inner], next = fmaxf(top, value);
    sum = sum * __expf(top - next) + __expf(value - next);
    top = next;
  }
  tops[t] = top;
  sums[t] = sum;
  __syncthreads();
  for (int stride = blockDim.y / 2; stride > 0; stride /= 2) {
    if (threadIdx.y < stride) {
      const int other = t + stride * blockDim.x;
      const float next = fmaxf(tops[t], tops[other]);
      sums[t] = sums[t] * __expf(tops[t] - next) + sums[other] * __expf(tops[other] - next);
      tops[t] = next;
    }
    __syncthreads();
  }
  const float total = tops[threadIdx.x] + __logf(sums[threadIdx.x]);
  for (int d = threadIdx.y; d < end; d += blockDim.y) y[first + d * inner] = __expf(x[first + d * inner] - total);
}

extern "C" void solve(const float* x, float* y, int outer, int dim, int inner) {
  int along = 1;
  while (along * 8 < dim && along < (inner == 1 ? 256 : 8)) along *= 2;
  const int across = 256 / along, lines = outer * inner;
  softmax<<<(lines + across - 1) / across, dim3(across, along)>>>(x, y, lines, dim, inner);
}
