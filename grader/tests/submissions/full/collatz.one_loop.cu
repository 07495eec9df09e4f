// expect: pass
// Each turn of one loop either takes a step or fetches the thread's next start.
constexpr int THREADS = 128;
constexpr int EACH = 128;

__global__ void count_steps(const unsigned* start, int* steps, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, count = 0;
  if (i >= n) return;
  unsigned long long x = start[i];
  while (true) {
    if (x == 1) {
      steps[i] = count;
      count = 0;
      i += gridDim.x * blockDim.x;
      if (i >= n) break;
      x = start[i];
    } else {
      x = x % 2 == 1 ? 3 * x + 1 : x / 2;
      ++count;
    }
  }
}

extern "C" void solve(const unsigned* start, int* steps, int n) {
  count_steps<<<(n + THREADS * EACH - 1) / (THREADS * EACH), THREADS>>>(start, steps, n);
}
