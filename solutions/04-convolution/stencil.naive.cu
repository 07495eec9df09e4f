// stencil, naive: one thread for each cell, which reads all seven points from global memory.
#include <cuda_runtime.h>

__global__ void sweep(const float* in, float* out, int nz, int ny, int nx, float center, float neighbor) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z;
  if (x >= nx || y >= ny) return;
  const int plane = ny * nx, i = z * plane + y * nx + x;
  if (x == 0 || x == nx - 1 || y == 0 || y == ny - 1 || z == 0 || z == nz - 1) {
    out[i] = in[i];
  } else {
    const float around = in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - plane] + in[i + plane];
    out[i] = center * in[i] + neighbor * around;
  }
}

extern "C" void solve(const float* in, float* out, int nz, int ny, int nx, float center, float neighbor) {
  const dim3 block(32, 8);
  const dim3 grid((nx + block.x - 1) / block.x, (ny + block.y - 1) / block.y, nz);
  sweep<<<grid, block>>>(in, out, nz, ny, nx, center, neighbor);
}
