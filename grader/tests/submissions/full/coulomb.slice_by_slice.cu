// expect: pass
// A launch for each plane and each chunk of atoms. A thread steps from one of its points to the next by adding.
#include <algorithm>

constexpr int CHUNK = 4000;
constexpr int SIDE = 16;
constexpr int POINTS = 8;

__constant__ float4 chunk[CHUNK];

__global__ void add_to_plane(float* plane, int size, int ny, int nx, float z, float spacing) {
  const int x = blockIdx.x * SIDE * POINTS + threadIdx.x, y = blockIdx.y * SIDE + threadIdx.y;
  if (x >= nx || y >= ny) return;
  float sums[POINTS] = {};
  for (int a = 0; a < size; ++a) {
    const float dy = y * spacing - chunk[a].y, dz = z - chunk[a].z, rest = dy * dy + dz * dz;
    float dx = x * spacing - chunk[a].x;
    for (int p = 0; p < POINTS; ++p, dx += SIDE * spacing) sums[p] += chunk[a].w * rsqrtf(dx * dx + rest);
  }
  for (int p = 0; p < POINTS; ++p) {
    if (x + p * SIDE < nx) plane[y * nx + x + p * SIDE] += sums[p];
  }
}

extern "C" void solve(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing) {
  cudaMemset(potential, 0, sizeof(float) * nz * ny * nx);
  const dim3 blocks((nx + SIDE * POINTS - 1) / (SIDE * POINTS), (ny + SIDE - 1) / SIDE);
  for (int first = 0; first < count; first += CHUNK) {
    const int size = std::min(CHUNK, count - first);
    cudaMemcpyToSymbol(chunk, atoms + first, size * sizeof(float4), 0, cudaMemcpyDeviceToDevice);
    for (int z = 0; z < nz; ++z)
      add_to_plane<<<blocks, dim3(SIDE, SIDE)>>>(&potential[z * ny * nx], size, ny, nx, z * spacing, spacing);
  }
}
