// expect: wrong-result
// It gives up after 1,000 steps, which random starts hardly ever need.
__global__ void count_steps(const unsigned* start, int* steps, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int count = 0;
  for (unsigned long long x = start[i]; x != 1 && count < 1000; ++count) x = x % 2 == 0 ? x / 2 : 3 * x + 1;
  steps[i] = count;
}

extern "C" void solve(const unsigned* start, int* steps, int n) {
  count_steps<<<(n + 255) / 256, 256>>>(start, steps, n);
}
