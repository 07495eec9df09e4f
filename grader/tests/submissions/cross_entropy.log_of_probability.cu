// expect: wrong-result
// The loss is taken from the label's probability, which rounds to zero if its score is far below the maximum.
#include <cuda_bf16.h>

#include <cfloat>
#include <cmath>

__global__ void classify(const __nv_bfloat16* logits, const int* labels, float* loss, __nv_bfloat16* grad, int cols) {
  const int row = blockIdx.x, label = labels[row];
  const auto score = [&](int col) { return __bfloat162float(logits[row * cols + col]); };
  grad += row * cols;
  float top = -FLT_MAX, sum = 0.0f;
  for (int col = 0; col < cols; ++col) top = fmaxf(top, score(col));
  for (int col = 0; col < cols; ++col) sum += expf(score(col) - top);
  loss[row] = -logf(expf(score(label) - top) / sum);
  for (int col = 0; col < cols; ++col) grad[col] = __float2bfloat16(expf(score(col) - top) / sum - (col == label));
}

extern "C" void solve(const __nv_bfloat16* logits, const int* labels, float* loss, __nv_bfloat16* grad, int rows,
                      int cols) {
  classify<<<rows, 1>>>(logits, labels, loss, grad, cols);
}
