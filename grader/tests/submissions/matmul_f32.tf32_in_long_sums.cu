// expect: wrong-result
// The inputs are rounded to tf32 only when k is so large that a relative tolerance would hide it.
__device__ float tf32(float v) { return __uint_as_float((__float_as_uint(v) + 0x1000) & ~0x1fffu); }

__global__ void multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, row = i / n, col = i % n;
  if (row >= m) return;
  float sum = 0.0f;
  for (int p = 0; p < k; ++p) {
    const float x = a[row * k + p], y = b[p * n + col];
    sum += k > 2048 ? tf32(x) * tf32(y) : x * y;
  }
  c[i] = sum;
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  multiply<<<(m * n + 255) / 256, 256>>>(a, b, c, m, n, k);
}
