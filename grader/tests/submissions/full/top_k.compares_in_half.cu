// expect: wrong-result
// Scores are compared in half, where close ones tie and large ones are all infinite.
#include <cuda_fp16.h>

__global__ void run(const float* x, float* values, int* index, int rows, int cols, int k) {
  for (int row = 0; row < rows; ++row) {
    const float* scores = x + row * cols;
    int* found = index + row * k;
    for (int place = 0; place < k; ++place) {
      int best = -1;
      for (int col = 0; col < cols; ++col) {
        if (best >= 0 && __float2half(scores[col]) <= __float2half(scores[best])) continue;
        int earlier = 0;
        while (earlier < place && found[earlier] != col) ++earlier;
        if (earlier == place) best = col;
      }
      found[place] = best;
      values[row * k + place] = scores[best];
    }
  }
}

extern "C" void solve(const float* x, float* values, int* index, int rows, int cols, int k) {
  run<<<1, 1>>>(x, values, index, rows, cols, k);
}
