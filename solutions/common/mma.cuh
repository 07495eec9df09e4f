/// @file
/// The tensor cores' instruction for one warp (mma), and the loads that suit it (ldmatrix).
///
/// Every operand is made of 8 x 8 squares. Of each, a lane holds two neighbours: in row lane / 4, from column
/// lane % 4 * 2. The four lanes that share a row are a quad. The left operand's squares run down and then across, and
/// the right operand is held transposed.
#pragma once

#include <cuda_fp16.h>

#include "tile_copy.cuh"

/// Loads 16 x 16 halves as the left operand of mma. Lane i points to row i % 16, column i / 16 * 8.
__device__ inline void load_fragment(unsigned (&to)[4], const half* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
               : "r"(shared_address(row))
               : "memory");
}

/// The same, as two right operands of 16 x 8, for which mma wants neighbours along k in one register.
__device__ inline void load_fragment_transposed(unsigned (&to)[4], const half* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
               : "r"(shared_address(row))
               : "memory");
}

/// Four sums (16 x 8) += four words of a (16 x 16) * b (16 x 8), by the whole warp.
__device__ inline void mma(float* sums, const unsigned* a, unsigned b_top, unsigned b_bottom) {
  asm volatile(
#if __CUDA_ARCH__ >= 800
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
#else  // Turing's instruction is half as deep.
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%8}, {%0, %1, %2, %3};"
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%6, %7}, {%9}, {%0, %1, %2, %3};"
#endif
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b_top), "r"(b_bottom));
}
