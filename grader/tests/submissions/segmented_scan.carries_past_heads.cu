// expect: wrong-result
// The carry from earlier tiles is added to a whole tile, and not only up to its first head.

__global__ void run(const float* x, const unsigned char* heads, float* y, int n) {
  float carry = 0.0f;
  for (int first = 0; first < n; first += 1024) {
    const int end = min(first + 1024, n);
    float sum = 0.0f;
    for (int i = first; i < end; ++i) {
      sum = heads[i] ? x[i] : sum + x[i];
      y[i] = carry + sum;
    }
    carry = y[end - 1];
  }
}

extern "C" void solve(const float* x, const unsigned char* heads, float* y, int n) { run<<<1, 1>>>(x, heads, y, n); }
