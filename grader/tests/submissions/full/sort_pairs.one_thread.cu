// expect: pass
// misses: parallel
// One thread does an insertion sort.

__global__ void run(const unsigned* keys, const int* values, unsigned* sorted_keys, int* sorted_values, int n) {
  for (int i = 0; i < n; ++i) {
    int place = i;
    for (; place > 0 && sorted_keys[place - 1] > keys[i]; --place) {
      sorted_keys[place] = sorted_keys[place - 1];
      sorted_values[place] = sorted_values[place - 1];
    }
    sorted_keys[place] = keys[i];
    sorted_values[place] = values[i];
  }
}

extern "C" void solve(const unsigned* keys, const int* values, unsigned* sorted_keys, int* sorted_values, int n) {
  run<<<1, 1>>>(keys, values, sorted_keys, sorted_values, n);
}
