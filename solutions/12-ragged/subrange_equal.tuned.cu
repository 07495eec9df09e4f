// subrange_equal is limited by the bandwidth of reading every range once. In the reference each thread walks its own
// range, so no load coalesces. Here a few lanes share a range, which takes a hash that can be added up in any order.
// The table keeps part of each hash, so two ranges are compared only when they are almost certainly equal.
#include <cstdint>

#include "../common/team.cuh"

constexpr int THREADS = 256;
constexpr int LANES = 4;            // for each range
constexpr int BATCH = 4;            // loads in flight for each lane
constexpr int SLOTS_PER_RANGE = 2;  // In a table that stays half empty, a vacant slot is never far away.

// A slot holds the high half of a range's hash above that range's number plus one.
using Slot = unsigned long long;
constexpr Slot VACANT = 0;

struct Ranges {
  const int* values;
  const int64_t* starts;
  const int64_t* stops;
  int count;

  __device__ const int* begin(int range) const { return values + starts[range]; }
  __device__ int length(int range) const { return stops[range] - starts[range]; }
};

struct HashSum {
  using Value = uint64_t;
  static __device__ uint64_t merge(uint64_t a, uint64_t b) { return a + b; }
};

// A range's hash is the sum of these, scrambled. The shift makes a term other than linear in the value, so that regular
// patterns do not cancel.
__device__ uint64_t term(unsigned value, unsigned position) {
  const unsigned key = (2 * position + 1) * 0x9e3779b9, bits = value * 0x85ebca6b + key;
  return uint64_t{bits ^ bits >> 15} * key;
}

// Multiplying carries each bit upwards and the shift brings it back down, so every bit comes to depend on all the
// others.
__device__ uint64_t scramble(uint64_t bits) {
  bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15;
  return bits ^ bits >> 32;
}

// Also clears the table and the answer, which saves two memsets.
__global__ void __launch_bounds__(THREADS) hash_ranges(Ranges ranges, uint64_t* hashes, Slot* table, bool* any_equal) {
  const int thread = blockIdx.x * THREADS + threadIdx.x, range = thread / LANES, member = thread % LANES;
  const bool live = range < ranges.count;  // Spare lanes stay for the shuffles.
  uint64_t hash = 0;
  if (live) {
    const int* values = ranges.begin(range);
    in_batches<BATCH>(
        member, ranges.length(range), LANES, [=](int i) { return __ldg(&values[i]); },
        [&](int value, int i) { hash += term(value, i); });
  }
  hash = warp_reduce<HashSum>(hash, LANES);
  if (live && member == 0) hashes[range] = hash;
  if (thread < SLOTS_PER_RANGE * ranges.count) table[thread] = VACANT;
  if (thread == 0) *any_equal = false;
}
static_assert(LANES >= SLOTS_PER_RANGE, "every slot needs a thread to clear it");

__device__ bool equal(const Ranges& ranges, int a, int b) {
  const int length = ranges.length(a);
  if (length != ranges.length(b)) return false;
  const int *of_a = ranges.begin(a), *of_b = ranges.begin(b);
  for (int i = 0; i < length; ++i) {
    if (of_a[i] != of_b[i]) return false;
  }
  return true;
}

// Puts a range in the table, unless it meets an equal one. Equal ranges take the same path, so they do meet.
__device__ bool meets_equal(const Ranges& ranges, int range, uint64_t hash, Slot* table) {
  const unsigned slots = SLOTS_PER_RANGE * ranges.count;
  const Slot mine = hash >> 32 << 32 | (range + 1);
  for (unsigned slot = static_cast<unsigned>(hash) % slots;; slot = slot + 1 < slots ? slot + 1 : 0) {
    const Slot owner = atomicCAS(&table[slot], VACANT, mine);
    if (owner == VACANT) return false;
    // Equal hashes prove nothing: only the values can.
    if (owner >> 32 == hash >> 32 && equal(ranges, range, static_cast<unsigned>(owner) - 1)) return true;
  }
}

// One thread for each range. The answer is volatile because several warps may store it.
__global__ void insert(Ranges ranges, const uint64_t* hashes, Slot* table, volatile bool* any_equal) {
  const int range = blockIdx.x * THREADS + threadIdx.x;
  const bool found = range < ranges.count && meets_equal(ranges, range, scramble(hashes[range]), table);
  if (__any_sync(ALL_LANES, found) && threadIdx.x % WARP == 0) *any_equal = true;
}

extern "C" void solve(const int* values, const int64_t* starts, const int64_t* stops, bool* any_equal, int ranges) {
  const Ranges all{values, starts, stops, ranges};
  uint64_t* hashes;
  Slot* table;
  cudaMallocAsync(&hashes, ranges * sizeof(uint64_t), nullptr);
  cudaMallocAsync(&table, SLOTS_PER_RANGE * ranges * sizeof(Slot), nullptr);
  hash_ranges<<<pieces(ranges * LANES, THREADS), THREADS>>>(all, hashes, table, any_equal);
  insert<<<pieces(ranges, THREADS), THREADS>>>(all, hashes, table, any_equal);
  cudaFreeAsync(hashes, nullptr);
  cudaFreeAsync(table, nullptr);
}
