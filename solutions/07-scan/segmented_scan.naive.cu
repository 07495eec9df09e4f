// segmented_scan, first attempt: the thread at each head adds up that whole segment.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void scan_segments(const float* x, const unsigned char* heads, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n || (i > 0 && !heads[i])) return;
  float sum = 0.0f;
  do {
    sum += x[i];
    y[i++] = sum;
  } while (i < n && !heads[i]);
}

extern "C" void solve(const float* x, const unsigned char* heads, float* y, int n) {
  scan_segments<<<(n + THREADS - 1) / THREADS, THREADS>>>(x, heads, y, n);
}
