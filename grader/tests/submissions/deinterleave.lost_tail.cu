// expect: unwritten-output
// A thread for each float4, and none for the floats that are left over.
__global__ void split(const float4* in, float* out, int n, int fields) {
  const int quad = blockIdx.x * blockDim.x + threadIdx.x;
  if (quad >= n * fields / 4) return;
  const float values[] = {in[quad].x, in[quad].y, in[quad].z, in[quad].w};
  for (int k = 0; k < 4; ++k) out[(4 * quad + k) % fields * n + (4 * quad + k) / fields] = values[k];
}

extern "C" void solve(const float* in, float* out, int n, int fields) {
  split<<<n * fields / 1024 + 1, 256>>>(reinterpret_cast<const float4*>(in), out, n, fields);
}
