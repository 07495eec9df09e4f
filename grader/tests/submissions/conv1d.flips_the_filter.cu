// expect: wrong-result
// A mathematician's convolution, which runs the filter backwards.

__global__ void convolve(const float* in, const float* filter, float* out, int n, int radius) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0.0f;
  for (int j = max(-radius, -i); j <= min(radius, n - 1 - i); ++j) sum += filter[radius - j] * in[i + j];
  out[i] = sum;
}

extern "C" void solve(const float* in, const float* filter, float* out, int n, int radius) {
  convolve<<<(n + 255) / 256, 256>>>(in, filter, out, n, radius);
}
