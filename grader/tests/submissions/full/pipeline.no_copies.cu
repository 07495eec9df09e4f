// expect: goals
// The kernel reaches the pinned arrays itself, and does all the rounds at once.
__global__ void settle(const float* in, float* out, int n, int rounds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = (in[i] - 0.5f) * __powf(0.5f, static_cast<float>(rounds)) + 0.5f;
}

extern "C" void solve(const float* host_in, float* host_out, int n, int rounds) {
  settle<<<(n + 255) / 256, 256>>>(host_in, host_out, n, rounds);
}
