__global__ void kernel(const float* a, const float* b, float* c, int m, int n, int k) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= m * n) return;
  const int row = i / n, col = i % n;
  float sum = 0;
  for (int j = 0; j < k; ++j) {
    sum += a[row * k + j] * b[j * n + col];
  }
  c[i] = sum;
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  kernel<<<(m * n + 127) / 128, 128>>>(a, b, c, m, n, k);
}
