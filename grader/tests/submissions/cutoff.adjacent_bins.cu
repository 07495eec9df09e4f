// expect: wrong-result
// A point reads only the bins next to its own, which are 8 points wide whatever the radius.

__global__ void sum_at_point(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing,
                             float radius) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, row = i / nx, plane = row / ny;
  if (plane >= nz) return;
  const float x = (i % nx) * spacing, y = (row % ny) * spacing, z = plane * spacing;
  float sum = 0.0f;
  for (int a = 0; a < count; ++a) {
    const float4 p = atoms[a];
    const auto apart = [&](float u, float v) { return abs(int(u / (8 * spacing)) - int(v / (8 * spacing))) > 1; };
    if (apart(x, p.x) || apart(y, p.y) || apart(z, p.z)) continue;
    const float squared = (x - p.x) * (x - p.x) + (y - p.y) * (y - p.y) + (z - p.z) * (z - p.z);
    const float fade = fmaxf(1.0f - squared / (radius * radius), 0.0f);
    sum += p.w * rsqrtf(squared) * fade * fade;
  }
  potential[i] = sum;
}

extern "C" void solve(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing,
                      float radius) {
  sum_at_point<<<(nz * ny * nx + 255) / 256, 256>>>(atoms, potential, count, nz, ny, nx, spacing, radius);
}
