// expect: wrong-result
// A long sum is split in two along k, and each part is rounded to half before they are added.
#include <cuda_fp16.h>

__global__ void multiply(const half* a, const half* b, half* c, int n, int k) {
  const int row = blockIdx.y * 16 + threadIdx.y, col = blockIdx.x * 16 + threadIdx.x;
  const int split = k > 1024 ? k / 2 : k;
  float first = 0.0f, second = 0.0f;
  for (int p = 0; p < k; ++p) (p < split ? first : second) += float(a[row * k + p]) * float(b[p * n + col]);
  c[row * n + col] = half(first) + half(second);
}

extern "C" void solve(const half* a, const half* b, half* c, int m, int n, int k) {
  multiply<<<dim3(n / 16, m / 16), dim3(16, 16)>>>(a, b, c, n, k);
}
