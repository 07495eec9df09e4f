__global__ void kernel(const float* in, const float* filter, float* out, int n, int radius) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int j = -radius; j <= radius; ++j) {
    if (i + j >= 0 && i + j < n) sum += filter[j + radius] * in[i + j];
  }
  out[i] = sum;
}

extern "C" void solve(const float* in, const float* filter, float* out, int n, int radius) {
  kernel<<<(n + 127) / 128, 128>>>(in, filter, out, n, radius);
}
