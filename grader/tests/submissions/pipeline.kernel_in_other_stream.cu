// expect: race
// The copies are in one stream and the kernel in another, with no event between them.
__global__ void settle(float* x, int n, int rounds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float value = x[i];
  for (int round = 0; round < rounds; ++round) value = value / 2 + 0.25f;
  x[i] = value;
}

extern "C" void solve(const float* host_in, float* host_out, int n, int rounds) {
  cudaStream_t copies, kernels;
  cudaStreamCreate(&copies);
  cudaStreamCreate(&kernels);
  float* x;
  cudaMalloc(&x, n * sizeof(float));
  cudaMemcpyAsync(x, host_in, n * sizeof(float), cudaMemcpyHostToDevice, copies);
  settle<<<(n + 255) / 256, 256, 0, kernels>>>(x, n, rounds);
  cudaMemcpyAsync(host_out, x, n * sizeof(float), cudaMemcpyDeviceToHost, copies);
  cudaFree(x);
  cudaStreamDestroy(copies);
  cudaStreamDestroy(kernels);
}
