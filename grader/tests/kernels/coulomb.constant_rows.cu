// The atoms pass through constant memory in chunks, and each thread takes four points that are spread along a row.
// variant: BLOCKS=65536 THREADS=128; sound
// variant: BLOCKS=65536 THREADS=2; slow: idle lanes
// variant: BLOCKS=8 THREADS=128; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 65536;
constexpr int THREADS = 128;
constexpr int POINTS = 4;
constexpr int CHUNK = 4000;

__constant__ float4 chunk[CHUNK];

__global__ void add_chunk(float* potential, int size, int rows, int ny, int nx, int apart, float spacing) {
  for (int item = blockIdx.x * blockDim.x + threadIdx.x; item < rows * apart; item += gridDim.x * blockDim.x) {
    const int row = item / apart, x = item % apart, y = row % ny, z = row / ny;
    float sums[POINTS] = {};
    for (int a = 0; a < size; ++a) {
      const float dy = y * spacing - chunk[a].y, dz = z * spacing - chunk[a].z;
      const float rest = dy * dy + dz * dz;
      for (int p = 0; p < POINTS; ++p) {
        const float dx = (x + p * apart) * spacing - chunk[a].x;
        sums[p] += chunk[a].w * rsqrtf(dx * dx + rest);
      }
    }
    for (int p = 0; p < POINTS; ++p) {
      if (x + p * apart < nx) potential[row * nx + x + p * apart] += sums[p];
    }
  }
}

extern "C" void solve(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing) {
  cudaMemsetAsync(potential, 0, sizeof(float) * nz * ny * nx);
  const int apart = (nx + POINTS - 1) / POINTS, blocks = std::min(BLOCKS, (nz * ny * apart + THREADS - 1) / THREADS);
  for (int first = 0; first < count; first += CHUNK) {
    const int size = std::min(CHUNK, count - first);
    cudaMemcpyToSymbolAsync(chunk, atoms + first, size * sizeof(float4), 0, cudaMemcpyDeviceToDevice);
    add_chunk<<<blocks, THREADS>>>(potential, size, nz * ny, ny, nx, apart, spacing);
  }
}
