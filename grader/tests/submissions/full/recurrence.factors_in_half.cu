// expect: wrong-result
// The factors pass through half.
#include <cuda_fp16.h>

__global__ void run(const float* a, const float* b, float* h, int rows, int cols) {
  float state = 0.0f;
  for (int i = blockIdx.x * cols; i < (blockIdx.x + 1) * cols; ++i)
    h[i] = state = __half2float(__float2half(a[i])) * state + b[i];
}

extern "C" void solve(const float* a, const float* b, float* h, int rows, int cols) {
  run<<<rows, 1>>>(a, b, h, rows, cols);
}
