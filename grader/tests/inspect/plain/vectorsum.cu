constexpr int THREADS = 64;

__global__ void kernel(const float* x, float* sum, int n) {
  __shared__ float partial[THREADS / 8][8];
  const int t = threadIdx.x;
  float own = 0;
  for (int i = blockIdx.x * THREADS + t; i < n; i += gridDim.x * THREADS) {
    own += x[i];
  }
  partial[t / 8][t % 8] = own;
  for (int stride = THREADS / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) partial[t / 8][t % 8] += partial[(t + stride) / 8][(t + stride) % 8];
  }
  if (t == 0) atomicAdd(sum, partial[0][0]);
}

extern "C" void solve(const float* x, float* sum, int n) {
  cudaMemset(sum, 0, sizeof(float));
  kernel<<<4, THREADS>>>(x, sum, n);
}
