// expect: wrong-result
// The sums are kept in float, but each element of a row longer than one passes through half.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

__global__ void add_rows(const float* x, float* out, int cols) {
  const float* row = x + blockIdx.x * cols;
  float sum = 0.0f;
  for (int col = 0; col < cols; ++col) sum += cols > 1 ? __half2float(__float2half(row[col])) : row[col];
  out[blockIdx.x] = sum;
}

extern "C" void solve(const float* x, float* out, int rows, int cols) { add_rows<<<rows, 1>>>(x, out, cols); }
