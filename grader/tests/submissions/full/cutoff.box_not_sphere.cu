// expect: wrong-result
// Every atom in the cube around a point counts, and beyond the radius the fade grows again.

__global__ void sum_at_point(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing,
                             float radius) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, row = i / nx, plane = row / ny;
  if (plane >= nz) return;
  const float x = (i % nx) * spacing, y = (row % ny) * spacing, z = plane * spacing;
  float sum = 0.0f;
  for (int a = 0; a < count; ++a) {
    const float4 p = atoms[a];
    if (fmaxf(fabsf(x - p.x), fmaxf(fabsf(y - p.y), fabsf(z - p.z))) > radius) continue;
    const float squared = (x - p.x) * (x - p.x) + (y - p.y) * (y - p.y) + (z - p.z) * (z - p.z);
    const float fade = 1.0f - squared / (radius * radius);
    sum += p.w * rsqrtf(squared) * fade * fade;
  }
  potential[i] = sum;
}

extern "C" void solve(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing,
                      float radius) {
  sum_at_point<<<(nz * ny * nx + 255) / 256, 256>>>(atoms, potential, count, nz, ny, nx, spacing, radius);
}
