// expect: wrong-result
// A head that is neither 0 nor 1 is missed.

__global__ void run(const float* x, const unsigned char* heads, float* y, int n) {
  float sum = 0.0f;
  for (int i = 0; i < n; ++i) y[i] = sum = heads[i] == 1 ? x[i] : sum + x[i];
}

extern "C" void solve(const float* x, const unsigned char* heads, float* y, int n) { run<<<1, 1>>>(x, heads, y, n); }
