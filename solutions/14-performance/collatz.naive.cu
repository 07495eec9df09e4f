// collatz, naive: a thread for each start. A warp runs until its slowest lane is done.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void count_steps(const unsigned* start, int* steps, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int count = 0;
  for (unsigned long long x = start[i]; x != 1; ++count) x = x % 2 == 0 ? x / 2 : 3 * x + 1;
  steps[i] = count;
}

extern "C" void solve(const unsigned* start, int* steps, int n) {
  count_steps<<<(n + THREADS - 1) / THREADS, THREADS>>>(start, steps, n);
}
