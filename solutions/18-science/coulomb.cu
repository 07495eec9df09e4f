// coulomb with reuse in registers: each thread takes a column of points along z, which share an atom's load and its
// distance across the plane. Neighbouring threads take neighbouring columns, so the stores coalesce.
#include <cuda_runtime.h>

constexpr int THREADS = 128;
constexpr int POINTS = 8;

__global__ void sum_columns(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = column / nx, first_plane = blockIdx.y * POINTS;
  if (row >= ny) return;
  const float px = (column % nx) * spacing, py = row * spacing;
  float pz[POINTS], sums[POINTS] = {};
  for (int p = 0; p < POINTS; ++p) pz[p] = (first_plane + p) * spacing;

#pragma unroll 4
  for (int next = 0; next < count; ++next) {
    const float4 source = atoms[next];
    const float across = (px - source.x) * (px - source.x) + (py - source.y) * (py - source.y);
    for (int p = 0; p < POINTS; ++p) {
      const float along = pz[p] - source.z;
      sums[p] += source.w * rsqrtf(along * along + across);
    }
  }

  // Points beyond the grid are computed like the rest, which keeps this test out of the loop above.
  for (int p = 0; p < POINTS; ++p) {
    if (first_plane + p < nz) potential[(first_plane + p) * ny * nx + column] = sums[p];
  }
}

extern "C" void solve(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing) {
  const dim3 blocks((ny * nx + THREADS - 1) / THREADS, (nz + POINTS - 1) / POINTS);
  sum_columns<<<blocks, THREADS>>>(atoms, potential, count, nz, ny, nx, spacing);
}
