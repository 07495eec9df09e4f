// expect: wrong-result
// A double holds only 53 bits.
__global__ void count_steps(const unsigned* start, int* steps, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int count = 0;
  for (double x = start[i]; x > 1; ++count) x = floor(x / 2) == x / 2 ? x / 2 : 3 * x + 1;
  steps[i] = count;
}

extern "C" void solve(const unsigned* start, int* steps, int n) {
  count_steps<<<(n + 255) / 256, 256>>>(start, steps, n);
}
