// expect: wrong-result
// A counter hands out the places, in whatever order the threads arrive.
__global__ void copy_kept(const float* x, float* out, int* count, int n, float threshold) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && x[i] > threshold) out[atomicAdd(count, 1)] = x[i];
}

extern "C" void solve(const float* x, float* out, int* count, int n, float threshold) {
  cudaMemset(count, 0, sizeof(int));
  copy_kept<<<(n + 255) / 256, 256>>>(x, out, count, n, threshold);
}
