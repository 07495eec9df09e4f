// expect: pass
// misses: work-efficient
// An odd-even transposition sort, with a launch and a wait for each of its n rounds.
__global__ void order_neighbours(float* y, int n, int parity) {
  const int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + parity;
  if (i + 1 >= n || y[i] <= y[i + 1]) return;
  const float larger = y[i];
  y[i] = y[i + 1];
  y[i + 1] = larger;
}

extern "C" void solve(const float* x, float* y, int n) {
  cudaMemcpy(y, x, n * sizeof(float), cudaMemcpyDeviceToDevice);
  for (int round = 0; round < n; ++round) {
    order_neighbours<<<n / 512 + 1, 256>>>(y, n, round % 2);
    cudaDeviceSynchronize();
  }
}
