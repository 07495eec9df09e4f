// expect: wrong-result
// Pairs with equal keys are put in the order of their values, and not left in the order that they had.

__global__ void run(const unsigned* keys, const int* values, unsigned* sorted_keys, int* sorted_values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int rank = 0;
  for (int j = 0; j < n; ++j) {
    const bool wins_tie = values[j] < values[i] || (values[j] == values[i] && j < i);
    rank += keys[j] < keys[i] || (keys[j] == keys[i] && wins_tie);
  }
  sorted_keys[rank] = keys[i];
  sorted_values[rank] = values[i];
}

extern "C" void solve(const unsigned* keys, const int* values, unsigned* sorted_keys, int* sorted_values, int n) {
  run<<<(n + 255) / 256, 256>>>(keys, values, sorted_keys, sorted_values, n);
}
