// expect: wrong-result
// The running maximum starts at -infinity, so a row that starts with -infinity gives NaN.
#include <cuda_bf16.h>

#include <cfloat>
#include <cmath>

__global__ void classify(const __nv_bfloat16* logits, const int* labels, float* loss, __nv_bfloat16* grad, int cols) {
  const int row = blockIdx.x, label = labels[row];
  const auto score = [&](int col) { return __bfloat162float(logits[row * cols + col]); };
  grad += row * cols;
  float top = -INFINITY, sum = 0.0f;
  for (int col = 0; col < cols; ++col) {
    const float next = fmaxf(top, score(col));
    sum = sum * expf(top - next) + expf(score(col) - next);
    top = next;
  }
  loss[row] = top - score(label) + logf(sum);
  for (int col = 0; col < cols; ++col) grad[col] = __float2bfloat16(expf(score(col) - top) / sum - (col == label));
}

extern "C" void solve(const __nv_bfloat16* logits, const int* labels, float* loss, __nv_bfloat16* grad, int rows,
                      int cols) {
  classify<<<rows, 1>>>(logits, labels, loss, grad, cols);
}
