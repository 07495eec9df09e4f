// expect: wrong-result
// It interleaves, which is the same only for one record, one field or a square.
__global__ void join(const float* in, float* out, int n, int fields) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n * fields) out[i] = in[i % fields * n + i / fields];
}

extern "C" void solve(const float* in, float* out, int n, int fields) {
  join<<<(n * fields + 255) / 256, 256>>>(in, out, n, fields);
}
