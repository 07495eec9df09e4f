// A half-precision matrix product for Hopper. One block stays on each multiprocessor and takes tile after tile of c.
// In it, one thread (the producer) keeps a ring of stages filled, and the warpgroups (the consumers) multiply.
#pragma once

#include <algorithm>

#include "../common/launch_sizes.cuh"
#include "../common/wgmma.cuh"

namespace hopper {

constexpr int SLAB = BOX_COLS;            // how far along k one stage reaches
constexpr int SHARED_BYTES = 224 * 1024;  // for the stages and the outboxes
constexpr int MOST_STAGES = 6;            // more would only delay the first slab
constexpr int BAND_ROWS = 2048;           // of c; see Schedule::corner_of
constexpr int WARP_ROWS = WGMMA_M / 4;

/// A warp fills one of its outboxes while TMA empties the other.
using Outboxes = half[2][WARP_ROWS][BOX_COLS];

/// A block computes M x N of c at a time. A cluster is DOWN blocks that share their loads of b, or ACROSS that share
/// those of a.
template <int M_, int N_, int DOWN_, int ACROSS_>
struct Tiling {
  static constexpr int M = M_, N = N_, DOWN = DOWN_, ACROSS = ACROSS_, CLUSTER = DOWN * ACROSS;
  static constexpr int CONSUMER_WARPS = M / WARP_ROWS, THREADS = (CONSUMER_WARPS + 1) * 32;
  static constexpr int RING_BYTES = SHARED_BYTES - CONSUMER_WARPS * sizeof(Outboxes);
  static constexpr int STAGES = std::min<int>(RING_BYTES / ((M + N) * SLAB * sizeof(half)), MOST_STAGES);
  static_assert(M % WGMMA_M == 0 && N % BOX_COLS == 0 && (DOWN == 1 || ACROSS == 1) && STAGES >= 2);
  static_assert(SLAB / DOWN % 8 == 0 && M / ACROSS % 8 == 0, "each block's share must start where the swizzle does");
};

template <class T>
struct Shared {
  struct {
    half a[T::M][SLAB];
    half b[T::N / BOX_COLS][SLAB][BOX_COLS];
  } ring[T::STAGES];
  Outboxes outboxes[T::CONSUMER_WARPS];
  Barrier full[T::STAGES];   // the stage's bytes have arrived
  Barrier empty[T::STAGES];  // every consumer in the cluster has finished with the stage
};

/// A place in the ring, and whether it has been passed an odd number of times.
template <class T>
struct Cursor {
  int stage = 0, parity = 0;
  __device__ void advance() {
    if (++stage == T::STAGES) stage = 0, parity ^= 1;
  }
};

/// Cuts c into jobs. A job is a tile for each block of a cluster.
template <class T>
struct Schedule {
  int down, across, jobs, slabs;

  Schedule(int m, int n, int k)
      : down(pieces(m, T::DOWN * T::M)),
        across(pieces(n, T::ACROSS * T::N)),
        jobs(down * across),
        slabs(pieces(k, SLAB)) {}

  /// Where this block's tile starts. Jobs run down the columns of one band of rows after another, so that those in
  /// progress cover a near square, whose inputs stay in the L2 cache.
  __device__ int2 corner_of(int job) const {
    constexpr int BAND = BAND_ROWS / (T::DOWN * T::M);
    const int band_top = job / (BAND * across) * BAND, within = job % (BAND * across);
    const int height = min(BAND, down - band_top);
    return make_int2((within / height * T::ACROSS + blockIdx.x % T::ACROSS) * T::N,
                     ((band_top + within % height) * T::DOWN + blockIdx.x % T::DOWN) * T::M);
  }
};

template <class T>
__device__ void produce(Shared<T>& shared, const CUtensorMap& a, const CUtensorMap& b, Schedule<T> schedule) {
  // Each block fetches its share of the rows that the cluster has in common, and TMA delivers them to all.
  const int a_share = blockIdx.x % T::ACROSS * (T::M / T::ACROSS), b_share = blockIdx.x % T::DOWN * (SLAB / T::DOWN);
  Cursor<T> at;
  for (int job = blockIdx.x / T::CLUSTER; job < schedule.jobs; job += gridDim.x / T::CLUSTER) {
    const int2 corner = schedule.corner_of(job);
    for (int slab = 0; slab < schedule.slabs; ++slab, at.advance()) {
      auto& stage = shared.ring[at.stage];
      Barrier& full = shared.full[at.stage];
      wait_for_phase(shared.empty[at.stage], at.parity ^ 1);
      arrive_expecting(full, sizeof(stage));
      load_box<T::ACROSS>(stage.a[a_share], a, corner.y + a_share, slab * SLAB, full);
#pragma unroll
      for (int box = 0; box < T::N / BOX_COLS; ++box)
        load_box<T::DOWN>(stage.b[box][b_share], b, slab * SLAB + b_share, corner.x + box * BOX_COLS, full);
    }
  }
  // The block must not end while another may still arrive at its barriers.
  if constexpr (T::CLUSTER > 1) {
    for (int i = 0; i < T::STAGES; ++i, at.advance()) wait_for_phase(shared.empty[at.stage], at.parity ^ 1);
  }
}

/// Sums one tile. A slab's products are issued before those of the last are awaited, so the tensor cores never rest.
template <class T>
__device__ void multiply_tile(float (&sums)[T::N / 2], Shared<T>& shared, Cursor<T>& at, int slabs, int warp) {
  const int top = warp / 4 * WGMMA_M, lane = threadIdx.x % 32;
  int last_stage = 0;
  for (int slab = 0; slab < slabs; ++slab, at.advance()) {
    const auto& stage = shared.ring[at.stage];
    wait_for_phase(shared.full[at.stage], at.parity);
    open_wgmma_group();
#pragma unroll
    for (int depth = 0; depth < SLAB; depth += WGMMA_K)
      wgmma<T::N>(sums, describe_operand(&stage.a[top][depth], sizeof(stage.a)),
                  describe_operand(stage.b[0][depth], sizeof(stage.b[0])), slab > 0 || depth > 0);
    close_wgmma_group();
    wait_for_wgmma_groups<1>();
    if (slab > 0 && lane < T::CLUSTER) arrive_in_block(shared.empty[last_stage], lane);
    last_stage = at.stage;
  }
  wait_for_wgmma_groups<0>();
  hold_until_here(sums);
  if (lane < T::CLUSTER) arrive_in_block(shared.empty[last_stage], lane);
}

/// Sends a warp's 16 rows to c, box by box.
template <class T>
__device__ void store_rows(const float (&sums)[T::N / 2], Outboxes& outboxes, int& turn, const CUtensorMap& c, int top,
                           int left) {
  const int lane = threadIdx.x % 32, row = lane % WARP_ROWS;
#pragma unroll
  for (int box = 0; box < T::N / BOX_COLS; ++box, turn ^= 1) {
    if (lane == 0) wait_for_stores<1>();
    __syncwarp();  // No lane may refill the outbox while TMA still reads it.
#pragma unroll
    for (int part = 0; part < BOX_COLS / 16; ++part) {
      const int chunk = (2 * part + lane / WARP_ROWS) ^ (row % 8);
      store_fragment(&outboxes[turn][row][8 * chunk], &sums[box * BOX_COLS / 2 + 8 * part]);
    }
    fence_for_tma();
    __syncwarp();  // Every lane's part must be there before the box is sent.
    if (lane == 0) store_box(c, top, left + box * BOX_COLS, outboxes[turn][0]);
  }
}

template <class T>
__device__ void consume(Shared<T>& shared, const CUtensorMap& c, Schedule<T> schedule, int warp) {
  float sums[T::N / 2] = {};
  Cursor<T> at;
  int turn = 0;
  for (int job = blockIdx.x / T::CLUSTER; job < schedule.jobs; job += gridDim.x / T::CLUSTER) {
    const int2 corner = schedule.corner_of(job);
    multiply_tile(sums, shared, at, schedule.slabs, warp);
    store_rows<T>(sums, shared.outboxes[warp], turn, c, corner.y + warp * WARP_ROWS, corner.x);
  }
  wait_for_stores<0>();  // Shared memory must outlive the copies that read it.
}

template <class T>
__global__ void __launch_bounds__(T::THREADS, 1)
    multiply(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b,
             const __grid_constant__ CUtensorMap c, Schedule<T> schedule) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  extern __shared__ __align__(SWIZZLE_BYTES) char memory[];
  auto& shared = *reinterpret_cast<Shared<T>*>(memory);
  if (threadIdx.x == T::THREADS - 1) prefetch_description(a), prefetch_description(b), prefetch_description(c);
  if (threadIdx.x < T::STAGES) {
    init_barrier(shared.full[threadIdx.x], 1);
    init_barrier(shared.empty[threadIdx.x], T::CLUSTER * T::CONSUMER_WARPS);
  }
  publish_barriers<T::CLUSTER>();

  // The shuffle shows the compiler that all lanes agree, so it keeps wgmma's descriptors in the warp's own registers.
  const int warp = __shfl_sync(0xffffffff, threadIdx.x / 32, 0);
  if (warp < T::CONSUMER_WARPS) {
    consume(shared, c, schedule, warp);
  } else if (threadIdx.x % 32 == 0) {
    produce(shared, a, b, schedule);
  }
#else
  __trap();  // On Hopper, build with -gencode=arch=compute_90a,code=sm_90a.
#endif
}

template <class T>
int resident_clusters() {
  return gpu_attribute(cudaDevAttrMultiProcessorCount) / T::CLUSTER;
}

template <class T>
void launch(const half* a, const half* b, half* c, int m, int n, int k) {
  const Schedule<T> schedule(m, n, k);
  const int blocks = T::CLUSTER * std::min(schedule.jobs, resident_clusters<T>());
  cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {T::CLUSTER, 1, 1};
  const cudaLaunchConfig_t config = {dim3(blocks), dim3(T::THREADS),      sizeof(Shared<T>), 0,
                                     &cluster,     T::CLUSTER > 1 ? 1 : 0};
  allow_shared_bytes(multiply<T>, sizeof(Shared<T>));
  cudaLaunchKernelEx(&config, multiply<T>, describe_matrix(a, m, k, T::M / T::ACROSS),
                     describe_matrix(b, k, n, SLAB / T::DOWN), describe_matrix(c, m, n, WARP_ROWS), schedule);
}

}  // namespace hopper
