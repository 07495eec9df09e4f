// expect: wrong-result
// An element that equals the threshold is kept too.

__global__ void run(const float* x, float* out, int* count, int n, float threshold) {
  int kept = 0;
  for (int i = 0; i < n; ++i) {
    if (x[i] >= threshold) out[kept++] = x[i];
  }
  *count = kept;
}

extern "C" void solve(const float* x, float* out, int* count, int n, float threshold) {
  run<<<1, 1>>>(x, out, count, n, threshold);
}
