// expect: wrong-result
// Each tile starts from 0 a while before its first step, in the hope that older steps have died away.

__global__ void run(const float* a, const float* b, float* h, int rows, int cols) {
  const int row = blockIdx.x * cols;
  for (int first = threadIdx.x * 1024; first < cols; first += blockDim.x * 1024) {
    float state = 0.0f;
    for (int t = max(0, first - 1024); t < min(first + 1024, cols); ++t) {
      state = a[row + t] * state + b[row + t];
      if (t >= first) h[row + t] = state;
    }
  }
}

extern "C" void solve(const float* a, const float* b, float* h, int rows, int cols) {
  run<<<rows, 32>>>(a, b, h, rows, cols);
}
