// expect: pass
// misses: work-efficient
// Each thread adds up everything before its own element.
__global__ void add_up(const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0.0f;
  for (int j = 0; j <= i; ++j) sum += x[j];
  y[i] = sum;
}

extern "C" void solve(const float* x, float* y, int n) { add_up<<<(n + 255) / 256, 256>>>(x, y, n); }
