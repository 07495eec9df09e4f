// expect: pass
constexpr int CHUNK = 4096;

__global__ void add(const float* x, float* totals, int n) {
  float sum = 0.0f;
  for (int i = blockIdx.x * CHUNK + threadIdx.x; i < min(n, (blockIdx.x + 1) * CHUNK); i += blockDim.x) sum += x[i];
  atomicAdd(&totals[blockIdx.x], sum);
}

extern "C" void solve(const float* x, float* sum, int n) {
  const int blocks = (n + CHUNK - 1) / CHUNK;
  float* totals = nullptr;
  cudaMallocManaged(&totals, blocks * sizeof(float));
  for (int block = 0; block < blocks; ++block) totals[block] = 0.0f;
  add<<<blocks, 32>>>(x, totals, n);
  cudaDeviceSynchronize();
  for (int block = 1; block < blocks; ++block) totals[0] += totals[block];
  cudaMemcpy(sum, totals, sizeof(float), cudaMemcpyDefault);
  cudaFree(totals);
}
