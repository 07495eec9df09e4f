// decode, tuned. The limit is memory, so each row of a cache is read once for all the heads that share it. Those heads
// are the rows of a small matrix product, which leaves the threads little to do but load (decode_walk.cuh).
//
// The warps of several blocks take a cache's tiles in turn, so they have equal shares whatever its length. Each block
// merges its warps' summaries, and a second kernel merges the blocks'.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <algorithm>

#include "decode_walk.cuh"

constexpr int WARPS = 4;
constexpr int RESIDENT_COLS = 256;  // `dim` times the blocks on a multiprocessor, whose registers they fill
constexpr int LEAST_ROWS = 128;     // of a cache, that are worth a block
constexpr int MOST_ROWS = 2048;     // for a block, so that a few long sequences among short ones are shared out too
constexpr int MERGERS = 512;        // threads for each head in the second kernel
constexpr int LEAST_PERCENT = 75;   // of the places for blocks, over all waves, that must be taken
static_assert(WARPS * SIDE <= LEAST_ROWS);

// Four columns of a Summary.
struct Slice {
  float top = -FLT_MAX, total = 0.0f;
  Pack<float> sums = {};

  __device__ void add(const Slice& other) {
    const float higher = fmaxf(top, other.top);
    const float own = quick_exp2(top - higher), others = quick_exp2(other.top - higher);
    top = higher;
    total = total * own + other.total * others;
    for (int i = 0; i < 4; ++i) sums[i] = sums[i] * own + other.sums[i] * others;
  }

  template <int DIM>
  static __device__ Slice of(const Summary<DIM>& summary, int slice) {
    return {summary.top, summary.total, summary.sums[slice]};
  }

  template <int DIM>
  __device__ void store(Summary<DIM>& summary, int slice) const {
    if (slice == 0) summary.top = top, summary.total = total;
    summary.sums[slice] = sums;
  }

  __device__ void store_means(half* row, int slice) const {
    const float scale = 1.0f / total;
    reinterpret_cast<uint2*>(row)[slice] =
        make_uint2(round_pair(sums[0] * scale, sums[1] * scale), round_pair(sums[2] * scale, sums[3] * scale));
  }
};

// x counts sets of 16 heads within a group, y the blocks that share a cache, and z the caches.
template <int DIM>
__global__ void __launch_bounds__(WARPS* WARP, RESIDENT_COLS / DIM)
    summarise(const half* q, const half* k, const half* v, const int* lengths, Summary<DIM>* shares, half* out,
              int kv_heads, int group, int capacity) {
  constexpr int SLICES = DIM / 4;
  __shared__ Summary<DIM> of_warp[WARPS][SIDE];
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
  const int cache = blockIdx.z, first_head = cache * group + blockIdx.x * SIDE, warp = threadIdx.x / WARP;
  const int heads = min(SIDE, group - int(blockIdx.x) * SIDE), start = cache * capacity * DIM;
  walk<DIM>(of_warp[warp], q + first_head * DIM, heads, {k + start, v + start, capacity, lengths[cache / kv_heads]},
            (blockIdx.y * WARPS + warp) * SIDE, gridDim.y * WARPS * SIDE);
  __syncthreads();  // The merge reads what every warp wrote.

  for (int i = threadIdx.x; i < heads * SLICES; i += WARPS * WARP) {
    const int head = i / SLICES, slice = i % SLICES;
    Slice all;
    for (const auto& summaries : of_warp) all.add(Slice::of(summaries[head], slice));
    if (gridDim.y == 1) {
      all.store_means(out + (first_head + head) * DIM, slice);
    } else {
      all.store(shares[(first_head + head) * gridDim.y + blockIdx.y], slice);
    }
  }
}

// A block for each head. Each row of its threads merges some of the head's shares, and the first merges their results.
template <int DIM>
__global__ void finish(const Summary<DIM>* shares, half* out, int count) {
  __shared__ Summary<DIM> of_row[MERGERS / (DIM / 4)];
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
  const int slice = threadIdx.x;
  Slice some;
  in_batches<4>(
      threadIdx.y, count, blockDim.y, [&](int i) { return Slice::of(shares[blockIdx.x * count + i], slice); },
      [&](const Slice& share, int) { some.add(share); });
  some.store(of_row[threadIdx.y], slice);
  __syncthreads();  // The first row reads what every row wrote.

  if (threadIdx.y > 0) return;
#pragma unroll 4
  for (int row = 1; row < blockDim.y; ++row) some.add(Slice::of(of_row[row], slice));
  some.store_means(out + blockIdx.x * DIM, slice);
}

// How many blocks share each of `walks` caches. A last wave of only a few blocks would leave memory idle.
int count_shares(int walks, int capacity, int dim) {
  const int room = RESIDENT_COLS / dim * gpu_attribute(cudaDevAttrMultiProcessorCount);
  int waves = pieces(walks * pieces(capacity, MOST_ROWS), room);
  while (100 * (waves * room / walks * walks) < LEAST_PERCENT * waves * room) ++waves;
  return std::min(waves * room / walks, pieces(capacity, LEAST_ROWS));
}

template <int DIM>
void launch(const half* q, const half* k, const half* v, const int* lengths, half* out, int batch, int heads,
            int kv_heads, int capacity) {
  const int group = heads / kv_heads, sets = pieces(group, SIDE), caches = batch * kv_heads;
  const int count = count_shares(sets * caches, capacity, DIM);
  Summary<DIM>* shares = nullptr;
  if (count > 1) cudaMallocAsync(&shares, sizeof(Summary<DIM>) * batch * heads * count, 0);
  summarise<<<dim3(sets, count, caches), WARPS * WARP>>>(q, k, v, lengths, shares, out, kv_heads, group, capacity);
  if (count == 1) return;

  // From Hopper on, a kernel may start before the last has ended, and wait for it on the GPU.
  cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const bool can_start_early = gpu_attribute(cudaDevAttrComputeCapabilityMajor) >= 9;
  const dim3 block(DIM / 4, std::min(pieces(count, 4), MERGERS / (DIM / 4)));
  const cudaLaunchConfig_t config = {dim3(batch * heads), block, 0, 0, &early, can_start_early ? 1u : 0u};
  cudaLaunchKernelEx(&config, finish<DIM>, shares, out, count);
  cudaFreeAsync(shares, 0);
}

extern "C" void solve(const half* q, const half* k, const half* v, const int* lengths, half* out, int batch, int heads,
                      int kv_heads, int capacity, int dim) {
  (dim == 64 ? launch<64> : launch<128>)(q, k, v, lengths, out, batch, heads, kv_heads, capacity);
}
