// expect: wrong-result
// One running total in double, less its value before the last head. A large segment swamps the later ones.

__global__ void run(const float* x, const unsigned char* heads, float* y, int n) {
  double total = 0.0, before_head = 0.0;
  for (int i = 0; i < n; ++i) {
    if (heads[i]) before_head = total;
    total += x[i];
    y[i] = total - before_head;
  }
}

extern "C" void solve(const float* x, const unsigned char* heads, float* y, int n) { run<<<1, 1>>>(x, heads, y, n); }
