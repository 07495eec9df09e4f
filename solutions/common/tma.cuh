// Hopper's Tensor Memory Accelerator (TMA), which moves a whole box of a matrix on one thread's order, and the barriers
// in shared memory (mbarrier) on which it reports.
#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>
#include <cuda_fp16.h>

#include <cstdint>

#include "tile_copy.cuh"

namespace hopper {

/// A box is always 128 bytes wide. In shared memory it is swizzled: the 16-byte chunk j of row i lies at j ^ (i % 8).
constexpr int BOX_COLS = 64;
/// The swizzle repeats after eight rows, and a box must start where it does.
constexpr int SWIZZLE_BYTES = 8 * BOX_COLS * sizeof(half);

/// Describes a row-major matrix to TMA. Beyond its edges, loads give zeros and stores are dropped.
inline CUtensorMap describe_matrix(const half* matrix, int rows, int cols, int box_rows) {
  // Asking the runtime for the driver's function saves linking with the driver.
  void* encode = nullptr;
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode, 12000, cudaEnableDefault, nullptr);
  const cuuint64_t sizes[] = {cuuint64_t(cols), cuuint64_t(rows)}, row_bytes[] = {cols * sizeof(half)};
  const cuuint32_t box[] = {BOX_COLS, cuuint32_t(box_rows)}, steps[] = {1, 1};
  CUtensorMap map;
  reinterpret_cast<PFN_cuTensorMapEncodeTiled_v12000>(encode)(
      &map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, const_cast<half*>(matrix), sizes, row_bytes, box, steps,
      CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
      CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}

/// Starts to fetch a description, so that the first copy that uses it need not wait.
__device__ inline void prefetch_description(const CUtensorMap& map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}

/// Lets TMA see what this thread has written to shared memory.
__device__ inline void fence_for_tma() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

/// A phase of a barrier ends when all its arrivals, and all the bytes that they announced, have come.
using Barrier = uint64_t;

__device__ inline void init_barrier(Barrier& barrier, int arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(&barrier)), "r"(arrivals) : "memory");
}

/// Called by every thread of the cluster: afterwards each may use the barriers that any of them has set up.
template <int BLOCKS>
__device__ void publish_barriers() {
  if constexpr (BLOCKS == 1) {
    fence_for_tma();
    __syncthreads();
  } else {
    asm volatile("fence.mbarrier_init.release.cluster; barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::
                     : "memory");
  }
}

__device__ inline void arrive(Barrier& barrier) {
  asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(&barrier)) : "memory");
}

__device__ inline void arrive_expecting(Barrier& barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(&barrier)), "r"(bytes)
               : "memory");
}

/// Arrives at the same barrier of any block of the cluster.
__device__ inline void arrive_in_block(Barrier& barrier, int rank) {
  asm volatile(
      "{ .reg .b32 there; mapa.shared::cluster.u32 there, %0, %1;"
      "  mbarrier.arrive.shared::cluster.b64 _, [there]; }" ::"r"(shared_address(&barrier)),
      "r"(rank)
      : "memory");
}

/// Waits for the end of a phase, named by its parity. On a new barrier, parity 1 counts as ended.
__device__ inline void wait_for_phase(Barrier& barrier, int parity) {
  asm volatile(
      "{ .reg .pred ended; again: mbarrier.try_wait.parity.shared::cta.b64 ended, [%0], %1;"
      "  @!ended bra again; }" ::"r"(shared_address(&barrier)),
      "r"(parity)
      : "memory");
}

/// Starts to load the box at (top, left) into the first BLOCKS blocks of the cluster, or with 1 into this block. In
/// each, its bytes count towards `barrier`.
template <int BLOCKS>
__device__ void load_box(half* to, const CUtensorMap& map, int top, int left, Barrier& barrier) {
  if constexpr (BLOCKS == 1) {
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];" ::"r"(
            shared_address(to)),
        "l"(&map), "r"(left), "r"(top), "r"(shared_address(&barrier))
        : "memory");
  } else {
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
        " [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(shared_address(to)),
        "l"(&map), "r"(left), "r"(top), "r"(shared_address(&barrier)), "h"(uint16_t((1 << BLOCKS) - 1))
        : "memory");
  }
}

__device__ inline void store_box(const CUtensorMap& map, int top, int left, const half* from) {
  asm volatile(
      "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
      "cp.async.bulk.commit_group;" ::"l"(&map),
      "r"(left), "r"(top), "r"(shared_address(from))
      : "memory");
}

/// Waits until all but the latest PENDING stores of this thread have finished reading shared memory.
template <int PENDING>
__device__ void wait_for_stores() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(PENDING) : "memory");
}

}  // namespace hopper
