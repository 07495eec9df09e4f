// expect: goals
// A grid-stride loop under a grid of a million threads, which leaves each few elements, and then a shared tree.
__global__ void add_up(const float* x, float* sum, int n) {
  extern __shared__ float partial[];
  const int t = threadIdx.x;
  float mine = 0.0f;
  for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x) mine += x[i];
  partial[t] = mine;
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) partial[t] += partial[t + stride];
  }
  if (t == 0) atomicAdd(sum, partial[0]);
}

extern "C" void solve(const float* x, float* sum, int n) {
  cudaMemset(sum, 0, sizeof(float));
  add_up<<<min((n + 1023) / 1024, 1024), 1024, 1024 * sizeof(float)>>>(x, sum, n);
}
