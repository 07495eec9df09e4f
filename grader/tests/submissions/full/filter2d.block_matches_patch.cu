// expect: pass
// A thread for each pixel of the patch. Those in the halo load, and compute nothing.
constexpr int PATCH = 32;

__constant__ float weights[15 * 15];

__global__ void convolve(const float* in, float* out, int height, int width, int radius) {
  __shared__ float patch[PATCH][PATCH];
  const int tile = PATCH - 2 * radius, side = 2 * radius + 1, x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * tile - radius + y, col = blockIdx.x * tile - radius + x;
  const bool in_image = row >= 0 && row < height && col >= 0 && col < width;
  patch[y][x] = in_image ? in[row * width + col] : 0.0f;
  __syncthreads();
  if (!in_image || min(x, y) < radius || max(x, y) >= radius + tile) return;
  float sum = 0.0f;
  for (int dy = 0; dy < side; ++dy)
    for (int dx = 0; dx < side; ++dx) sum += weights[dy * side + dx] * patch[y - radius + dy][x - radius + dx];
  out[row * width + col] = sum;
}

extern "C" void solve(const float* in, const float* filter, float* out, int height, int width, int radius) {
  const int tile = PATCH - 2 * radius, side = 2 * radius + 1;
  cudaMemcpyToSymbol(weights, filter, sizeof(float) * side * side, 0, cudaMemcpyDeviceToDevice);
  const dim3 grid((width + tile - 1) / tile, (height + tile - 1) / tile);
  convolve<<<grid, dim3(PATCH, PATCH)>>>(in, out, height, width, radius);
}
