// expect: pass
// misses: coalesced
// A thread for each record leaves it to the cache to keep a sector for the next field.
__global__ void split(const float* in, float* out, int n, int fields) {
  const int record = blockIdx.x * blockDim.x + threadIdx.x;
  if (record >= n) return;
  for (int field = 0; field < fields; ++field) out[field * n + record] = in[record * fields + field];
}

extern "C" void solve(const float* in, float* out, int n, int fields) {
  split<<<(n + 255) / 256, 256>>>(in, out, n, fields);
}
