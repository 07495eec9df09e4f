// sort_pairs: sort the pairs (keys[i], values[i]) by key. Pairs with equal keys stay in their order.
// The task and its hints: chapters/08-sorting/sort_pairs.md
#include <cuda_runtime.h>

__global__ void count_digits(const unsigned* keys, int* table, int n, int shift) {
  // TODO: count how many keys of this block's tile have each digit.
}

__global__ void move_pairs(const unsigned* keys, const int* values, unsigned* keys_out, int* values_out,
                           const int* table, int n, int shift) {
  // TODO: move each pair of this block's tile to its place.
}

// Runs on the CPU. All four arrays are in the GPU's memory.
extern "C" void solve(const unsigned* keys, const int* values, unsigned* sorted_keys, int* sorted_values, int n) {
  // TODO: for each digit, from the lowest: launch count_digits, scan the table, and launch move_pairs.
}
