// expect: pass
// misses: few atomics
// Each block takes one atom, and adds its terms to the box of points around it.
__global__ void scatter(const float4* atoms, float* potential, int nz, int ny, int nx, float spacing, float radius) {
  const float4 atom = atoms[blockIdx.x];
  const auto first = [&](float place) { return max(int(ceilf((place - radius) / spacing)), 0); };
  const auto end = [&](float place, int size) { return min(int((place + radius) / spacing) + 1, size); };
  const float inverse_square = 1.0f / (radius * radius);
  for (int y = first(atom.y) + threadIdx.y; y < end(atom.y, ny); y += blockDim.y) {
    for (int x = first(atom.x) + threadIdx.x; x < end(atom.x, nx); x += blockDim.x) {
      for (int z = first(atom.z); z < end(atom.z, nz); ++z) {
        const float dx = x * spacing - atom.x, dy = y * spacing - atom.y, dz = z * spacing - atom.z;
        const float squared = dx * dx + dy * dy + dz * dz, fade = 1.0f - squared * inverse_square;
        if (fade > 0.0f) atomicAdd(&potential[(z * ny + y) * nx + x], atom.w * rsqrtf(squared) * fade * fade);
      }
    }
  }
}

extern "C" void solve(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing,
                      float radius) {
  cudaMemsetAsync(potential, 0, sizeof(float) * nz * ny * nx);
  scatter<<<count, dim3(16, 4)>>>(atoms, potential, nz, ny, nx, spacing, radius);
}
