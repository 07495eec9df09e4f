// expect: uninitialized
__global__ void add(const float* x, float* total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, x[i]);  // <- here
}

extern "C" void solve(const float* x, float* sum, int n) {
  float* total = nullptr;
  cudaMallocManaged(&total, sizeof(float));
  add<<<(n + 255) / 256, 256>>>(x, total, n);
  cudaDeviceSynchronize();
  const float on_host = *total;
  cudaMemcpy(sum, &on_host, sizeof on_host, cudaMemcpyHostToDevice);
  cudaFree(total);
}
