// expect: pass
// misses: reuse
// A launch for each k, in place. A block takes part of one row, and shares that row's distance to k.
__global__ void relax(int* d, int n, int k) {
  __shared__ int to_k;
  const int i = blockIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) to_k = d[i * n + k];
  __syncthreads();
  if (j >= n || to_k < 0 || d[k * n + j] < 0) return;
  // As an unsigned number, -1 is longer than any path.
  atomicMin(reinterpret_cast<unsigned*>(&d[i * n + j]), to_k + d[k * n + j]);
}

extern "C" void solve(const int* weight, int* distance, int n) {
  cudaMemcpy(distance, weight, sizeof(int) * n * n, cudaMemcpyDeviceToDevice);
  for (int k = 0; k < n; ++k) relax<<<dim3((n + 127) / 128, n), 128>>>(distance, n, k);
}
