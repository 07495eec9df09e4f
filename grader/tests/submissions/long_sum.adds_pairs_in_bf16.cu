// expect: wrong-result
// The sums are kept in float, but neighbours are first added in bf16.
#include <cuda_bf16.h>
#include <cuda_runtime.h>

__global__ void add_rows(const __nv_bfloat16* x, float* out, int cols) {
  const __nv_bfloat16* row = x + blockIdx.x * cols;
  float sum = cols % 2 ? __bfloat162float(row[cols - 1]) : 0.0f;
  for (int col = 0; col + 1 < cols; col += 2) sum += __bfloat162float(__hadd(row[col], row[col + 1]));
  out[blockIdx.x] = sum;
}

extern "C" void solve(const __nv_bfloat16* x, float* out, int rows, int cols) { add_rows<<<rows, 1>>>(x, out, cols); }
