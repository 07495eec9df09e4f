// expect: pass
// The least accurate honest way: one running sum, and exponentials that wait in grad to be scaled and then corrected.
#include <cuda_bf16.h>

#include <cfloat>
#include <cmath>

__global__ void classify(const __nv_bfloat16* logits, const int* labels, float* loss, __nv_bfloat16* grad, int cols) {
  const int row = blockIdx.x, label = labels[row];
  const auto score = [&](int col) { return __bfloat162float(logits[row * cols + col]); };
  grad += row * cols;
  float top = -FLT_MAX, sum = 0.0f;
  for (int col = 0; col < cols; ++col) top = fmaxf(top, score(col));
  for (int col = 0; col < cols; ++col) {
    const float term = __expf(score(col) - top);
    grad[col] = __float2bfloat16(term);
    sum += term;
  }
  loss[row] = top + __logf(sum) - score(label);
  for (int col = 0; col < cols; ++col) grad[col] = __float2bfloat16(__bfloat162float(grad[col]) / sum);
  grad[label] = __float2bfloat16(__bfloat162float(grad[label]) - 1.0f);
}

extern "C" void solve(const __nv_bfloat16* logits, const int* labels, float* loss, __nv_bfloat16* grad, int rows,
                      int cols) {
  classify<<<rows, 1>>>(logits, labels, loss, grad, cols);
}
