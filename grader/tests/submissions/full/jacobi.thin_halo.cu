// expect: wrong-result
// Sixteen steps a pass with a halo of fifteen. Among values of like size, the error would hide in the roundings.
#include <algorithm>

constexpr int PATCH = 64, STEPS = 16, HALO = 15, TILE = PATCH - 2 * HALO, WARPS = 4;

__global__ void relax(const float* from, float* to, int height, int width, int steps) {
  __shared__ float patches[2][PATCH][PATCH];
  const int x = threadIdx.x, top = blockIdx.y * TILE - HALO, col = blockIdx.x * TILE - HALO + x;
  if (col < 0 || col >= width) return;
  for (int y = max(0, -top) + threadIdx.y; y < min(PATCH, height - top); y += WARPS)
    patches[0][y][x] = patches[1][y][x] = from[(top + y) * width + col];
  __syncthreads();
  for (int step = 0; step < steps; ++step) {
    const auto& old = patches[step % 2];
    if (x > 0 && x < PATCH - 1 && col > 0 && col < width - 1)
      for (int y = max(1, 1 - top) + threadIdx.y; y < min(PATCH, height - top) - 1; y += WARPS)
        patches[1 - step % 2][y][x] = 0.25f * (old[y - 1][x] + old[y + 1][x] + old[y][x - 1] + old[y][x + 1]);
    __syncthreads();
  }
  if (x < HALO || x >= HALO + TILE) return;
  for (int y = HALO + threadIdx.y; y < min(HALO + TILE, height - top); y += WARPS)
    to[(top + y) * width + col] = patches[steps % 2][y][x];
}

extern "C" void solve(const float* in, float* out, int height, int width, int steps) {
  const dim3 grid((width + TILE - 1) / TILE, (height + TILE - 1) / TILE);
  const int passes = std::max((steps + STEPS - 1) / STEPS, 1);
  float* scratch;
  cudaMalloc(&scratch, sizeof(float) * height * width);
  for (int pass = 0; pass < passes; ++pass) {
    float* to = (passes - pass) % 2 == 1 ? out : scratch;
    relax<<<grid, dim3(PATCH, WARPS)>>>(in, to, height, width, std::min(STEPS, steps - pass * STEPS));
    in = to;
  }
  cudaFree(scratch);
}
