// expect: wrong-result
// h is the running product of a, times the running sum of b over that product, which may be 0.

__global__ void run(const float* a, const float* b, float* h, int rows, int cols) {
  double product = 1.0, sum = 0.0;
  for (int i = blockIdx.x * cols; i < (blockIdx.x + 1) * cols; ++i) {
    product *= a[i];
    sum += b[i] / product;
    h[i] = product * sum;
  }
}

extern "C" void solve(const float* a, const float* b, float* h, int rows, int cols) {
  run<<<rows, 1>>>(a, b, h, rows, cols);
}
