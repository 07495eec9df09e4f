// expect: pass
// No sort: each block tests every atom against its cube of points, and keeps the near ones in shared memory.
constexpr int SIDE = 8;
constexpr int THREADS = SIDE * SIDE * SIDE;

__device__ float gap(float place, int tile, float spacing) {
  return fmaxf(fabsf(place - (tile * SIDE + (SIDE - 1) * 0.5f) * spacing) - (SIDE - 1) * 0.5f * spacing, 0.0f);
}

__global__ void sum_tile(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing,
                         float inverse_square) {
  __shared__ float4 near[4 * THREADS];
  __shared__ int found;
  const int t = (threadIdx.z * SIDE + threadIdx.y) * SIDE + threadIdx.x;
  const int x = blockIdx.x * SIDE + threadIdx.x, y = blockIdx.y * SIDE + threadIdx.y;
  const int z = blockIdx.z * SIDE + threadIdx.z;
  float sum = 0.0f;
  for (int first = 0; first < count; first += 4 * THREADS) {
    __syncthreads();
    if (t == 0) found = 0;
    __syncthreads();
    for (int a = first + t; a < min(first + 4 * THREADS, count); a += THREADS) {
      const float4 atom = atoms[a];
      const float gx = gap(atom.x, blockIdx.x, spacing), gy = gap(atom.y, blockIdx.y, spacing);
      const float gz = gap(atom.z, blockIdx.z, spacing);
      if ((gx * gx + gy * gy + gz * gz) * inverse_square < 1.0f) near[atomicAdd(&found, 1)] = atom;
    }
    __syncthreads();
    for (int a = 0; a < found; ++a) {
      const float dx = x * spacing - near[a].x, dy = y * spacing - near[a].y, dz = z * spacing - near[a].z;
      const float squared = dx * dx + dy * dy + dz * dz, fade = fmaxf(1.0f - squared * inverse_square, 0.0f);
      sum += near[a].w * rsqrtf(squared) * fade * fade;
    }
  }
  if (x < nx && y < ny && z < nz) potential[(z * ny + y) * nx + x] = sum;
}

extern "C" void solve(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing,
                      float radius) {
  const dim3 tiles((nx + SIDE - 1) / SIDE, (ny + SIDE - 1) / SIDE, (nz + SIDE - 1) / SIDE);
  sum_tile<<<tiles, dim3(SIDE, SIDE, SIDE)>>>(atoms, potential, count, nz, ny, nx, spacing, 1.0f / (radius * radius));
}
