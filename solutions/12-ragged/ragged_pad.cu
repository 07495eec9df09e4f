// ragged_pad: measure each padded list, scan the lengths into offsets, then give every output element its own thread.
#include <cuda_runtime.h>

#include <cstdint>

constexpr int THREADS = 256;

int blocks_for(int64_t count) { return static_cast<int>((count + THREADS - 1) / THREADS); }

// Stores each length one place to the right, behind a zero, so that an inclusive scan turns them into offsets.
__global__ void measure(const int64_t* offsets, int64_t* lengths, int lists, int64_t target) {
  const int i = blockIdx.x * THREADS + threadIdx.x;
  if (i <= lists) lengths[i] = i == 0 ? 0 : max(offsets[i] - offsets[i - 1], target);
}

__global__ void scan_tiles(int64_t* values, int64_t* totals, int n) {
  __shared__ int64_t tile[THREADS];
  const int t = threadIdx.x;
  const int i = blockIdx.x * THREADS + t;
  int64_t sum = i < n ? values[i] : 0;
  for (int distance = 1; distance < THREADS; distance *= 2) {
    tile[t] = sum;
    __syncthreads();  // No thread may read its neighbour's sum before it is written.
    if (t >= distance) sum += tile[t - distance];
    __syncthreads();  // The next round must not overwrite a sum that is still to be read.
  }
  if (i < n) values[i] = sum;
  if (t == THREADS - 1) totals[blockIdx.x] = sum;
}

// Block b serves tile b + 1, since nothing comes before tile 0.
__global__ void add_earlier_tiles(int64_t* values, const int64_t* totals, int n) {
  const int i = (blockIdx.x + 1) * THREADS + threadIdx.x;
  if (i < n) values[i] += totals[blockIdx.x];
}

void scan(int64_t* values, int n) {
  const int tiles = blocks_for(n);
  int64_t* totals;
  cudaMallocAsync(&totals, tiles * sizeof(int64_t), 0);
  scan_tiles<<<tiles, THREADS>>>(values, totals, n);
  if (tiles > 1) {
    scan(totals, tiles);
    add_earlier_tiles<<<tiles - 1, THREADS>>>(values, totals, n);
  }
  cudaFreeAsync(totals, 0);
}

// The last list that starts at or before the slot. Empty lists that start in the same place come before it.
__device__ int owner_of(int64_t slot, const int64_t* padded_offsets, int lists) {
  int low = 0;
  int high = lists - 1;
  while (low < high) {
    const int middle = (low + high + 1) / 2;
    if (padded_offsets[middle] <= slot) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  return low;
}

__global__ void fill(const int64_t* offsets, const int64_t* padded_offsets, int64_t* index, int lists) {
  const int slot = blockIdx.x * THREADS + threadIdx.x;
  if (slot >= padded_offsets[lists]) return;
  const int list = owner_of(slot, padded_offsets, lists);
  const int64_t position = offsets[list] + (slot - padded_offsets[list]);
  index[slot] = position < offsets[list + 1] ? position : -1;
}

extern "C" void solve(const int64_t* offsets, int64_t* padded_offsets, int64_t* index, int lists, int target) {
  measure<<<blocks_for(lists + 1), THREADS>>>(offsets, padded_offsets, lists, target);
  scan(padded_offsets, lists + 1);

  int64_t slots;
  cudaMemcpy(&slots, padded_offsets + lists, sizeof slots, cudaMemcpyDeviceToHost);
  if (slots > 0) fill<<<blocks_for(slots), THREADS>>>(offsets, padded_offsets, index, lists);
}
