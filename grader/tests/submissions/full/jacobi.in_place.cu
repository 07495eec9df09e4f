// expect: race
// One array, so a thread may read a neighbour that has already taken this step.

__global__ void relax(const float* from, float* to, int height, int width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, row = i / width, col = i % width;
  if (row > 0 && row < height - 1 && col > 0 && col < width - 1)
    to[i] = 0.25f * (from[i - 1] + from[i + 1] + from[i - width] + from[i + width]);
}

extern "C" void solve(const float* in, float* out, int height, int width, int steps) {
  cudaMemcpy(out, in, sizeof(float) * height * width, cudaMemcpyDeviceToDevice);
  for (int step = 0; step < steps; ++step) relax<<<(height * width + 255) / 256, 256>>>(out, out, height, width);
}
