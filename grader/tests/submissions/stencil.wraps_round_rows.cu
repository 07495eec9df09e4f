// expect: wrong-result
// Only the first and last planes are copied, so a cell at the end of a row takes a neighbour from the next row.
__global__ void sweep(const float* in, float* out, int cells, int plane, int nx, float center, float neighbor) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= cells) return;
  if (i < plane || i >= cells - plane) {
    out[i] = in[i];
  } else {
    const float around = in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - plane] + in[i + plane];
    out[i] = center * in[i] + neighbor * around;
  }
}

extern "C" void solve(const float* in, float* out, int nz, int ny, int nx, float center, float neighbor) {
  sweep<<<(nz * ny * nx + 255) / 256, 256>>>(in, out, nz * ny * nx, ny * nx, nx, center, neighbor);
}
