// union_index is limited by the bandwidth of writing `index`, eight bytes for each byte read, if the steps before that
// are small. So tiles are large, which shrinks the table of counts; the whole GPU scans that table as one array; and
// lanes find their peers without __match_any_sync, whose cost grows with the number of different tags in the warp.
#include <cstdint>

#include "../common/single_pass_scan.cuh"

constexpr int THREADS = 256;
constexpr int ROUNDS = 32;  // tags for each thread
constexpr int BLOCKS = 6;   // for each multiprocessor, which caps a thread's registers
constexpr int FEW_KINDS = 8;

constexpr int WARPS = THREADS / WARP;
constexpr int TILE = THREADS * ROUNDS;
constexpr int MOST_KINDS = 128;
constexpr int WIDTH = FULL_PACK<int8_t>;
static_assert(THREADS >= MOST_KINDS && ROUNDS % WIDTH == 0);

// Counts the tags from `first` up to `end` in `seen`, shared among TEAM threads. Calls `keep(some, i)` with each
// pack or single tag that it loads from position i.
template <int TEAM, class Keep>
__device__ void count(const int8_t* tags, int first, int end, int* seen, Keep keep) {
  const int member = threadIdx.x % TEAM, whole = max(end - end % WIDTH, first);
  in_batches<ROUNDS / WIDTH>(
      first + member * WIDTH, whole, TEAM * WIDTH,
      [=](int i) { return same_bits<Pack<unsigned>>(load_pack<WIDTH>(&tags[i])); },
      [&](Pack<unsigned> words, int i) {
        keep(words, i);
#pragma unroll
        for (int k = 0; k < WIDTH; ++k) atomicAdd(&seen[byte_of(words, k)], 1);
      });
  if (whole + member < end) {
    keep(tags[whole + member], whole + member);
    atomicAdd(&seen[tags[whole + member]], 1);
  }
}

// The table is a zero, then a row for each kind with a count for each tile. After an inclusive scan, entry
// kind * tiles + tile counts the tags of lower kinds, and those of this kind in earlier tiles.
__global__ void __launch_bounds__(THREADS) count_tags(const int8_t* tags, int* table, int n, int kinds) {
  __shared__ int seen[MOST_KINDS];
  const int t = threadIdx.x, first = blockIdx.x * TILE;
  if (t < MOST_KINDS) seen[t] = 0;
  __syncthreads();  // No thread may add to a counter before it is cleared.
  count<THREADS>(tags, first, min(first + TILE, n), seen, [](auto, int) {});
  __syncthreads();  // No counter may be read while others still add to it.

  if (t < kinds) table[1 + t * gridDim.x + blockIdx.x] = seen[t];
  if (t == 0 && blockIdx.x == 0) table[0] = 0;
}

// The lanes whose tag is the same as this lane's. With few kinds, the warp votes on each bit of the tag. With many,
// each lane marks its tag's word in `holders`, which must be clear, and few lanes collide.
template <bool FEW>
__device__ unsigned peers_of(int tag, unsigned* holders) {
  if constexpr (FEW) {
    unsigned peers = ALL_LANES;
#pragma unroll
    for (int bit = 1; bit < FEW_KINDS; bit *= 2) {
      const unsigned votes = __ballot_sync(ALL_LANES, tag & bit);
      peers &= tag & bit ? votes : ~votes;
    }
    return peers;
  } else {
    atomicOr(&holders[tag], 1u << threadIdx.x % WARP);
    __syncwarp();  // No lane may read a word before all its peers have marked it.
    return holders[tag];
  }
}

template <bool FEW>
__global__ void __launch_bounds__(THREADS, BLOCKS)
    number(const int8_t* __restrict__ tags, const int* __restrict__ table, int64_t* index, int64_t* counts, int n,
           int kinds) {
  __shared__ int seen[WARPS][MOST_KINDS];
  __shared__ unsigned holders[WARPS][MOST_KINDS];
  alignas(PACK_BYTES) __shared__ unsigned char kept[WARPS][WARP * ROUNDS];
  const int t = threadIdx.x, lane = t % WARP, warp = t / WARP;
  const int first = blockIdx.x * TILE + warp * WARP * ROUNDS, size = min(WARP * ROUNDS, n - first);

  // Look up how many of each kind came before this tile.
  int before = 0;
  if (t < kinds) {
    const int* row = &table[t * gridDim.x];
    before = row[blockIdx.x] - row[0];
    if (blockIdx.x == 0) counts[t] = row[gridDim.x] - row[0];
  }

  // Count each warp's tags and keep them. Then turn the counts into the first number that each warp gives each kind.
  for (int kind = lane; kind < MOST_KINDS; kind += WARP) seen[warp][kind] = holders[warp][kind] = 0;
  __syncwarp();  // No lane may add to a counter before it is cleared.
  count<WARP>(tags, first, first + size, seen[warp],
              [&](auto some, int i) { reinterpret_cast<decltype(some)&>(kept[warp][i - first]) = some; });
  __syncthreads();  // No counter may be read while a warp still adds to it.
  if (t < kinds) {
    for (auto& counters : seen) {
      const int of_warp = counters[t];
      counters[t] = before;
      before += of_warp;
    }
  }
  __syncthreads();  // No warp may take a number before the counters are set.

  // Number the warp's elements in order, 32 at a time.
#pragma unroll 4
  for (int i = lane; i - lane < size; i += WARP) {
    const int tag = i < size ? kept[warp][i] : 0;  // Spare lanes come after every real element, so they disturb none.
    const unsigned peers = peers_of<FEW>(tag, holders[warp]);
    const int place = seen[warp][tag] + __popc(peers & ((1u << lane) - 1));
    if (i < size) index[first + i] = static_cast<unsigned>(place);
    __syncwarp();  // All the peers must have read the counter before the last of them advances it.
    if (peers >> lane == 1) {
      seen[warp][tag] = place + 1;
      if (!FEW) holders[warp][tag] = 0;
    }
    __syncwarp();  // The next round reads what another lane has written.
  }
}

extern "C" void solve(const int8_t* tags, int64_t* index, int64_t* counts, int n, int kinds) {
  const int tiles = pieces(n, TILE), entries = 1 + kinds * tiles;
  int* table;
  cudaMallocAsync(&table, entries * sizeof(int), nullptr);
  count_tags<<<tiles, THREADS>>>(tags, table, n, kinds);
  inclusive_scan<int>(ArrayIo<int>{table, table}, entries);
  const auto kernel = kinds <= FEW_KINDS ? number<true> : number<false>;
  kernel<<<tiles, THREADS>>>(tags, table, index, counts, n, kinds);
  cudaFreeAsync(table, nullptr);
}
