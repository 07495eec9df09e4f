// expect: wrong-result
// Takes the nearest sample for a ghost cell, in place of 0.

__global__ void convolve(const float* in, const float* filter, float* out, int n, int radius) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0.0f;
  for (int j = -radius; j <= radius; ++j) sum += filter[j + radius] * in[min(max(i + j, 0), n - 1)];
  out[i] = sum;
}

extern "C" void solve(const float* in, const float* filter, float* out, int n, int radius) {
  convolve<<<(n + 255) / 256, 256>>>(in, filter, out, n, radius);
}
