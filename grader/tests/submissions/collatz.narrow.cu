// expect: wrong-result
// The value wraps round in 32 bits.
__global__ void count_steps(const unsigned* start, int* steps, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int count = 0;
  for (unsigned x = start[i]; x > 1 && count < 2000; ++count) x = x % 2 == 0 ? x / 2 : 3 * x + 1;
  steps[i] = count;
}

extern "C" void solve(const unsigned* start, int* steps, int n) {
  count_steps<<<(n + 255) / 256, 256>>>(start, steps, n);
}
