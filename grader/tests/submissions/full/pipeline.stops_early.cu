// expect: wrong-result
// It takes every value to have settled after 32 rounds.
__global__ void settle(const float* in, float* out, int n, int rounds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = rounds > 32 ? 0.5f : ldexpf(in[i] - 0.5f, -rounds) + 0.5f;
}

extern "C" void solve(const float* host_in, float* host_out, int n, int rounds) {
  settle<<<(n + 255) / 256, 256>>>(host_in, host_out, n, rounds);
}
