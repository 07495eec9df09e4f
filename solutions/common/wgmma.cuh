// Hopper's matrix instruction (wgmma). Four warps, a warpgroup, issue it together; it reads both operands straight from
// shared memory, and runs while they go on.
#pragma once

#include "tma.cuh"

namespace hopper {

constexpr int WGMMA_M = 64, WGMMA_K = 16;

/// Tells wgmma where an operand lies in swizzled boxes. An operand wider than a box goes on `box_bytes` further.
__device__ inline uint64_t describe_operand(const half* corner, int box_bytes) {
  constexpr uint64_t SWIZZLE_128 = 1;
  const uint64_t start = shared_address(corner) % (1 << 18) / 16, next_box = box_bytes / 16;
  constexpr uint64_t NEXT_EIGHT_ROWS = SWIZZLE_BYTES / 16;
  return start | next_box << 16 | NEXT_EIGHT_ROWS << 32 | SWIZZLE_128 << 62;
}

/// The description of the operand that starts so many halves further on.
__device__ inline uint64_t move_operand(uint64_t operand, int halves) { return operand + halves * sizeof(half) / 16; }

__device__ inline void open_wgmma_group() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ inline void close_wgmma_group() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

/// Waits for all but the latest PENDING groups.
template <int PENDING>
__device__ void wait_for_wgmma_groups() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(PENDING) : "memory");
}

/// The compiler takes a wgmma to be over once it is issued. This keeps it from reading the sums before a wait.
template <int COUNT>
__device__ void hold_until_here(float (&sums)[COUNT]) {
#pragma unroll
  for (int i = 0; i < COUNT; ++i) asm volatile("" : "+f"(sums[i])::"memory");
}

// PTX wants every register named, and inline assembly has no loops.
#define NAMES_32                                                         \
  "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15" \
  ", %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"
#define NAMES_64                                                                     \
  NAMES_32                                                                           \
  ", %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47" \
  ", %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define NAMES_96                                                                     \
  NAMES_64                                                                           \
  ", %64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79" \
  ", %80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95"
#define NAMES_128                                                                                \
  NAMES_96                                                                                       \
  ", %96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111" \
  ", %112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_32(i) SUMS_16(i), SUMS_16(i + 16)
#define SUMS_64(i) SUMS_32(i), SUMS_32(i + 32)
// The numbers after `keep` say: negate neither operand; and of each in shared memory, whether it runs across k.
#define WGMMA(shape, names, a_and_b, keep_name, across, ...)                                                \
  asm volatile("{ .reg .pred keep; setp.ne.b32 keep, " keep_name ", 0; wgmma.mma_async.sync.aligned." shape \
               ".f32.f16.f16 {" names "}, " a_and_b ", keep, 1, 1, " across "; }"                           \
               : __VA_ARGS__                                                                                \
               : A_OPERANDS, "l"(b), "r"(int(keep)), "n"(int(!TRANSPOSED)))

#define A_OPERANDS "l"(a)
/// Starts sums (64 x N) = a (64 x 16) * b (16 x N), plus the old sums if `keep`. Both operands are row-major, unless
/// b is TRANSPOSED.
template <int N, bool TRANSPOSED = false>
__device__ void wgmma(float (&sums)[N / 2], uint64_t a, uint64_t b, bool keep) {
  static_assert(N == 64 || N == 128 || N == 192 || N == 256);
  if constexpr (N == 64) WGMMA("m64n64k16", NAMES_32, "%32, %33", "%34", "0, %35", SUMS_32(0));
  if constexpr (N == 128) WGMMA("m64n128k16", NAMES_64, "%64, %65", "%66", "0, %67", SUMS_64(0));
  if constexpr (N == 192) WGMMA("m64n192k16", NAMES_96, "%96, %97", "%98", "0, %99", SUMS_64(0), SUMS_32(64));
  if constexpr (N == 256) WGMMA("m64n256k16", NAMES_128, "%128, %129", "%130", "0, %131", SUMS_64(0), SUMS_64(64));
}
#undef A_OPERANDS

#define A_OPERANDS "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3])
/// The same with each warp's rows of `a` in four words, as mma holds them. They must not change before the wait.
template <int N, bool TRANSPOSED = false>
__device__ void wgmma(float (&sums)[N / 2], const unsigned* a, uint64_t b, bool keep) {
  static_assert(N == 64 || N == 128);
  if constexpr (N == 64) WGMMA("m64n64k16", NAMES_32, "{%32, %33, %34, %35}, %36", "%37", "%38", SUMS_32(0));
  if constexpr (N == 128) WGMMA("m64n128k16", NAMES_64, "{%64, %65, %66, %67}, %68", "%69", "%70", SUMS_64(0));
}
#undef A_OPERANDS

#undef WGMMA
#undef SUMS_64
#undef SUMS_32
#undef SUMS_16
#undef SUMS_4
#undef NAMES_128
#undef NAMES_96
#undef NAMES_64
#undef NAMES_32

/// Rounds a warp's 16 x 16 sums, eight to a lane, and stores them. Lane i points to row i % 16, column i / 16 * 8.
__device__ inline void store_fragment(half* row, const float* sums) {
  unsigned pairs[4];
#pragma unroll
  for (int i = 0; i < 4; ++i)
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pairs[i]) : "f"(sums[2 * i + 1]), "f"(sums[2 * i]));
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(shared_address(row)),
               "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3])
               : "memory");
}

}  // namespace hopper
