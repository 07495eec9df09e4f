// deinterleave, naive: a thread for each output. Its neighbours' loads are a whole record apart.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void gather_field(const float* in, float* out, int n, int fields) {
  const int record = blockIdx.x * blockDim.x + threadIdx.x;
  const int field = blockIdx.y;
  if (record < n) out[field * n + record] = in[record * fields + field];
}

extern "C" void solve(const float* in, float* out, int n, int fields) {
  const dim3 grid((n + THREADS - 1) / THREADS, fields);
  gather_field<<<grid, THREADS>>>(in, out, n, fields);
}
