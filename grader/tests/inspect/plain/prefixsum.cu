__global__ void kernel(const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int j = 0; j <= i; ++j) {
    sum += x[j];
  }
  y[i] = sum;
}

extern "C" void solve(const float* x, float* y, int n) { kernel<<<(n + 127) / 128, 128>>>(x, y, n); }
