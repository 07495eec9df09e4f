// coulomb, first attempt: each thread adds up every atom's term at one point.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void sum_at_point(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= nz * ny * nx) return;
  const int x = i % nx, y = i / nx % ny, z = i / nx / ny;
  float sum = 0.0f;
  for (int a = 0; a < count; ++a) {
    const float4 atom = atoms[a];
    const float dx = x * spacing - atom.x, dy = y * spacing - atom.y, dz = z * spacing - atom.z;
    sum += atom.w / sqrtf(dx * dx + dy * dy + dz * dz);
  }
  potential[i] = sum;
}

extern "C" void solve(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing) {
  sum_at_point<<<(nz * ny * nx + THREADS - 1) / THREADS, THREADS>>>(atoms, potential, count, nz, ny, nx, spacing);
}
