// expect: pass
// misses: parallel
// One thread does a bubble sort.
__global__ void bubble(const float* x, float* y, int n) {
  for (int i = 0; i < n; ++i) y[i] = x[i];
  for (int round = 0; round < n; ++round)
    for (int i = 0; i + 1 < n; ++i)
      if (y[i] > y[i + 1]) {
        const float larger = y[i];
        y[i] = y[i + 1];
        y[i + 1] = larger;
      }
}

extern "C" void solve(const float* x, float* y, int n) { bubble<<<1, 1>>>(x, y, n); }
