/// @file
/// Hopper's instructions have no intrinsics, so each gets a line of PTX here.
#pragma once

#include <cstdint>

#include "product.h"

constexpr int WARPGROUP = 128;

/// The swizzle repeats after eight rows, and a tile must start where it does.
struct alignas(1024) Tile {
  half rows[SIDE][SIDE];
};

/// PTX names shared memory by addresses of 32 bits.
__device__ inline unsigned at(const void* shared) { return __cvta_generic_to_shared(shared); }

// ---- wgmma

__device__ inline uint64_t descriptor(const half* start) {
  constexpr uint64_t EIGHT_ROWS = 8 * sizeof(Tile::rows[0]), SWIZZLE_128 = 1;
  return (at(start) & 0x3ffff) >> 4 | (EIGHT_ROWS >> 4) << 32 | SWIZZLE_128 << 62;
}

#define FOUR(i) "+f"(sums[i]), "+f"(sums[(i) + 1]), "+f"(sums[(i) + 2]), "+f"(sums[(i) + 3])
#define ALL_SUMS FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16), FOUR(20), FOUR(24), FOUR(28)

/// Starts to add the product of 64 x 16 elements of a and as many of b.
__device__ inline void start_product(float (&sums)[32], uint64_t a, uint64_t b) {
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13,"
      " %14, %15, %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31}, %32, %33, 1, 1, 1, "
      "0, 0;"
      : ALL_SUMS
      : "l"(a), "l"(b));
}

__device__ inline void start_tile_product(float (&sums)[32], const Tile& a, const Tile& b) {
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
  for (int k = 0; k < SIDE; k += 16) start_product(sums, descriptor(&a.rows[0][k]), descriptor(&b.rows[0][k]));
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

/// Waits for all but the latest RUNNING tile products. Naming the sums keeps the compiler from using them earlier.
template <int RUNNING>
__device__ void await_products(float (&sums)[32]) {
  asm volatile("wgmma.wait_group.sync.aligned %32;" : ALL_SUMS : "n"(RUNNING) : "memory");
}

#undef ALL_SUMS
#undef FOUR

/// Each warp holds 16 rows. A lane has two neighbours in every eight columns, of two rows that are eight apart.
__device__ inline void store_sums(const float (&sums)[32], float* c) {
  const int top = blockIdx.x * SIDE + threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4;
  const int left = blockIdx.y * SIDE + threadIdx.x % 4 * 2;
#pragma unroll
  for (int i = 0; i < 32; ++i) c[(top + i / 2 % 2 * 8) * N + left + i / 4 * 8 + i % 2] = sums[i];
}

__device__ inline void proxy_fence() { asm volatile("fence.proxy.async;" ::: "memory"); }

// ---- TMA, and the barriers that it reports to

struct Mbarrier {
  uint64_t state;

  __device__ void init(int arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(at(this)), "r"(arrivals) : "memory");
  }
  __device__ void arrive() { asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(at(this)) : "memory"); }
  __device__ void arrive_and_expect(int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(at(this)), "r"(bytes) : "memory");
  }
  /// At the same barrier of the block with this rank in the cluster.
  __device__ void arrive_in(int rank) {
    unsigned there;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(there) : "r"(at(this)), "r"(rank));
    asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(there) : "memory");
  }
  /// For the end of this phase. Only its parity reaches the barrier, so phase -1 counts as over from the start.
  __device__ void await(int phase) {
    asm volatile(
        "{ .reg .pred over; test: mbarrier.try_wait.parity.shared.b64 over, [%0], %1; @!over bra test; }" ::"r"(
            at(this)),
        "r"(phase & 1)
        : "memory");
  }
};

#define LOAD_BOX "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"

__device__ inline void start_load(void* to, const CUtensorMap& map, int row, int k, Mbarrier& done) {
  asm volatile(LOAD_BOX " [%0], [%1, {%2, %3}], [%4];" ::"r"(at(to)), "l"(&map), "r"(k), "r"(row), "r"(at(&done))
               : "memory");
}

/// The same, into both blocks of a pair.
__device__ inline void start_load_for_pair(void* to, const CUtensorMap& map, int row, int k, Mbarrier& done) {
  constexpr uint16_t BOTH = 0b11;
  asm volatile(LOAD_BOX ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(at(to)), "l"(&map), "r"(k),
               "r"(row), "r"(at(&done)), "h"(BOTH)
               : "memory");
}

#undef LOAD_BOX

__device__ inline void sync_cluster() { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory"); }
