// expect: wrong-result
// The squared distance is multiplied out, so it is a small difference of large numbers.

__global__ void sum_at_point(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, row = i / nx, plane = row / ny;
  if (plane >= nz) return;
  const float x = (i % nx) * spacing, y = (row % ny) * spacing, z = plane * spacing;
  float sum = 0.0f;
  for (int a = 0; a < count; ++a) {
    const float4 p = atoms[a];
    const float lengths = x * x + y * y + z * z + p.x * p.x + p.y * p.y + p.z * p.z;
    sum += p.w * rsqrtf(lengths - 2 * (x * p.x + y * p.y + z * p.z));
  }
  potential[i] = sum;
}

extern "C" void solve(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing) {
  sum_at_point<<<(nz * ny * nx + 255) / 256, 256>>>(atoms, potential, count, nz, ny, nx, spacing);
}
