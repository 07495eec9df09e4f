// expect: wrong-result
// One atom is lost where a chunk of 4,096 ends.

__global__ void sum_at_point(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, row = i / nx, plane = row / ny;
  if (plane >= nz) return;
  const float x = (i % nx) * spacing, y = (row % ny) * spacing, z = plane * spacing;
  float sum = 0.0f;
  for (int a = 0; a < count; ++a) {
    const float4 p = atoms[a];
    const float squared = (x - p.x) * (x - p.x) + (y - p.y) * (y - p.y) + (z - p.z) * (z - p.z);
    if (a != 4096) sum += p.w * rsqrtf(squared);
  }
  potential[i] = sum;
}

extern "C" void solve(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing) {
  sum_at_point<<<(nz * ny * nx + 255) / 256, 256>>>(atoms, potential, count, nz, ny, nx, spacing);
}
