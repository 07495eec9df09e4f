// cutoff, first attempt: each thread tries every atom at one point, and skips those that are too far away.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void try_every_atom(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing,
                               float radius) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= nz * ny * nx) return;
  const int x = i % nx, y = i / nx % ny, z = i / nx / ny;
  float sum = 0.0f;
  for (int a = 0; a < count; ++a) {
    const float4 atom = atoms[a];
    const float dx = x * spacing - atom.x, dy = y * spacing - atom.y, dz = z * spacing - atom.z;
    const float squared = dx * dx + dy * dy + dz * dz;
    if (squared < radius * radius) {
      const float fade = 1.0f - squared / (radius * radius);
      sum += atom.w * rsqrtf(squared) * fade * fade;
    }
  }
  potential[i] = sum;
}

extern "C" void solve(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing,
                      float radius) {
  const int blocks = (nz * ny * nx + THREADS - 1) / THREADS;
  try_every_atom<<<blocks, THREADS>>>(atoms, potential, count, nz, ny, nx, spacing, radius);
}
