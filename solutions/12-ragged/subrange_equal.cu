// subrange_equal: every range goes into a hash table. Equal ranges take the same path through it, so they meet.
#include <cuda_runtime.h>

#include <cstdint>

constexpr int THREADS = 256;
constexpr int VACANT = -1;

struct Range {
  const int* values;
  int64_t length;
};

// Multiplying carries each bit upwards and the shift brings it back down, so every bit of the hash depends on all
// the values and on their order.
__device__ uint64_t hash_of(Range range) {
  uint64_t hash = range.length;
  for (int64_t i = 0; i < range.length; ++i) {
    hash = (hash + static_cast<uint32_t>(range.values[i])) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 32;
  }
  return hash;
}

__device__ bool equal(Range a, Range b) {
  if (a.length != b.length) return false;
  for (int64_t i = 0; i < a.length; ++i) {
    if (a.values[i] != b.values[i]) return false;
  }
  return true;
}

// One thread for each range. A slot of the table holds the number of the range that claimed it.
__global__ void insert(const int* values, const int64_t* starts, const int64_t* stops, int ranges, int* table,
                       int slots, int* found) {
  const auto range = [&](int i) { return Range{values + starts[i], stops[i] - starts[i]}; };
  const int mine = blockIdx.x * THREADS + threadIdx.x;
  if (mine >= ranges) return;

  for (int slot = hash_of(range(mine)) % slots;; slot = (slot + 1) % slots) {
    const int owner = atomicCAS(&table[slot], VACANT, mine);
    if (owner == VACANT) return;
    // Wanting the same slot proves nothing: only the values can.
    if (equal(range(mine), range(owner))) {
      atomicExch(found, 1);
      return;
    }
  }
}

__global__ void report(const int* found, bool* any_equal) { *any_equal = *found != 0; }

extern "C" void solve(const int* values, const int64_t* starts, const int64_t* stops, bool* any_equal, int ranges) {
  const int slots = 2 * ranges;  // In a table that stays half empty, a vacant slot is never far away.
  int *table, *found;
  cudaMallocAsync(&table, slots * sizeof(int), 0);
  cudaMallocAsync(&found, sizeof(int), 0);
  cudaMemsetAsync(table, 0xff, slots * sizeof(int));  // VACANT has every bit set
  cudaMemsetAsync(found, 0, sizeof(int));

  insert<<<(ranges + THREADS - 1) / THREADS, THREADS>>>(values, starts, stops, ranges, table, slots, found);
  report<<<1, 1>>>(found, any_equal);
  cudaFreeAsync(table, 0);
  cudaFreeAsync(found, 0);
}
