// expect: wrong-result
// Lanes past the end hold 0, which is above a negative threshold.

__global__ void run(const float* x, float* out, int* count, int n, float threshold) {
  int kept = 0;
  for (int first = 0; first < n; first += 32) {
    const int i = first + threadIdx.x;
    const float value = i < n ? x[i] : 0.0f;
    const unsigned keepers = __ballot_sync(0xffffffff, value > threshold);
    if (i < n && value > threshold) out[kept + __popc(keepers & ((1u << threadIdx.x) - 1))] = value;
    kept += __popc(keepers);
  }
  if (threadIdx.x == 0) *count = kept;
}

extern "C" void solve(const float* x, float* out, int* count, int n, float threshold) {
  run<<<1, 32>>>(x, out, count, n, threshold);
}
