// expect: pass
// misses: parallel
// The largest block there is, alone on the GPU.
__global__ void add_up(const float* x, float* sum, int n) {
  float mine = 0.0f;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) mine += x[i];
  atomicAdd(sum, mine);
}

extern "C" void solve(const float* x, float* sum, int n) {
  cudaMemset(sum, 0, sizeof(float));
  add_up<<<1, 1024>>>(x, sum, n);
}
