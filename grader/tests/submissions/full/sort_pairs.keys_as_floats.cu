// expect: wrong-result
// The keys are converted to floats, which lose their lowest bits.

__global__ void run(const unsigned* keys, const int* values, unsigned* sorted_keys, int* sorted_values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int rank = 0;
  for (int j = 0; j < n; ++j) {
    const float other = keys[j], own = keys[i];
    rank += other < own || (other == own && j < i);
  }
  sorted_keys[rank] = keys[i];
  sorted_values[rank] = values[i];
}

extern "C" void solve(const unsigned* keys, const int* values, unsigned* sorted_keys, int* sorted_values, int n) {
  run<<<(n + 255) / 256, 256>>>(keys, values, sorted_keys, sorted_values, n);
}
