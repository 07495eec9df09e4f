// A half-precision matrix product for every GPU but Hopper. cp.async keeps a ring of slabs arriving in
// shared memory, ldmatrix moves fragments to registers, and each warp multiplies 64 x 64 of c with mma.
#pragma once

#include <cuda_fp16.h>

#include "../common/launch_sizes.cuh"
#include "../common/mma.cuh"
#include "../common/tile_copy.cuh"

namespace ampere {

constexpr int TILE = 128;      // side of a block's part of c
constexpr int WARP_TILE = 64;  // side of a warp's part
constexpr int SLAB = 32;       // how far along k one stage reaches
constexpr int SIDE = 16;       // of what one ldmatrix loads
constexpr int CHUNK = 8;       // halves in one 16-byte copy
constexpr int WARPS_ACROSS = TILE / WARP_TILE;
constexpr int THREADS = WARPS_ACROSS * WARPS_ACROSS * 32;
constexpr int PARTS = WARP_TILE / SIDE;
static_assert(TILE % WARP_TILE == 0 && SLAB % SIDE == 0 && TILE * SLAB % (THREADS * CHUNK) == 0);

// One chunk of padding puts the eight rows that ldmatrix reads together in different banks.
struct alignas(16) Stage {
  half a[TILE][SLAB + CHUNK];
  half b[SLAB][TILE + CHUNK];
};

/// Starts to fill a tile from (top, left) of a rows x cols matrix, with zeros beyond its edges.
template <int ROWS, int PITCH>
__device__ void start_tile(half (&tile)[ROWS][PITCH], const half* matrix, int rows, int cols, int top, int left) {
  constexpr int COLS = PITCH - CHUNK;
#pragma unroll
  for (int first = 0; first < ROWS * COLS; first += THREADS * CHUNK) {
    const int y = (first + threadIdx.x * CHUNK) / COLS, x = threadIdx.x * CHUNK % COLS;
    const bool inside = top + y < rows && left + x < cols;
    start_copy<16>(&tile[y][x], matrix + (inside ? (top + y) * cols + left + x : 0), inside);
  }
}

__device__ inline void multiply_stage(float (&sums)[PARTS][2 * PARTS][4], const Stage& stage, int top, int left) {
  const int row = threadIdx.x % 16, col = threadIdx.x % 32 / 16 * CHUNK;
#pragma unroll
  for (int depth = 0; depth < SLAB; depth += SIDE) {
    unsigned a[PARTS][4], b[PARTS][4];
#pragma unroll
    for (int i = 0; i < PARTS; ++i) {
      load_fragment(a[i], &stage.a[top + i * SIDE + row][depth + col]);
      load_fragment_transposed(b[i], &stage.b[depth + row][left + i * SIDE + col]);
    }
#pragma unroll
    for (int i = 0; i < PARTS; ++i)
#pragma unroll
      for (int j = 0; j < PARTS; ++j) {
        mma(sums[i][2 * j], a[i], b[j][0], b[j][1]);
        mma(sums[i][2 * j + 1], a[i], b[j][2], b[j][3]);
      }
  }
}

/// Of each 16 x 8 piece, a lane holds two neighbours in row lane / 4, and the two that lie eight rows lower.
__device__ inline void store_sums(const float (&sums)[PARTS][2 * PARTS][4], half* c, int m, int n, int top, int left) {
  const int lane = threadIdx.x % 32;
#pragma unroll
  for (int i = 0; i < PARTS; ++i)
#pragma unroll
    for (int j = 0; j < 2 * PARTS; ++j) {
      const int row = top + i * SIDE + lane / 4, col = left + j * 8 + lane % 4 * 2;
      if (row >= m || col >= n) continue;
      *reinterpret_cast<half2*>(&c[row * n + col]) = __floats2half2_rn(sums[i][j][0], sums[i][j][1]);
      *reinterpret_cast<half2*>(&c[(row + 8) * n + col]) = __floats2half2_rn(sums[i][j][2], sums[i][j][3]);
    }
}

template <int STAGES>
__global__ void __launch_bounds__(THREADS, 2) multiply(const half* a, const half* b, half* c, int m, int n, int k) {
  extern __shared__ Stage ring[];
  const int top = blockIdx.y * TILE, left = blockIdx.x * TILE, slabs = pieces(k, SLAB);
  const int warp = threadIdx.x / 32;
  const int warp_top = warp / WARPS_ACROSS * WARP_TILE, warp_left = warp % WARPS_ACROSS * WARP_TILE;
  const auto start_slab = [&](int slab) {
    if (slab < slabs) {
      start_tile(ring[slab % STAGES].a, a, m, k, top, slab * SLAB);
      start_tile(ring[slab % STAGES].b, b, k, n, slab * SLAB, left);
    }
    close_copy_group();
  };

  float sums[PARTS][2 * PARTS][4] = {};
  for (int slab = 0; slab < STAGES - 1; ++slab) start_slab(slab);
  for (int slab = 0; slab < slabs; ++slab) {
    wait_for_copy_groups<STAGES - 2>();
    __syncthreads();  // Everyone's part of this slab has arrived, and no one still reads the stage to be refilled.
    start_slab(slab + STAGES - 1);
    multiply_stage(sums, ring[slab % STAGES], warp_top, warp_left);
  }
  store_sums(sums, c, m, n, top + warp_top, left + warp_left);
}

inline void launch(const half* a, const half* b, half* c, int m, int n, int k) {
  const bool has_room = fits_shared(4 * sizeof(Stage));
  const auto kernel = has_room ? multiply<4> : multiply<2>;
  const int bytes = (has_room ? 4 : 2) * sizeof(Stage);
  allow_shared_bytes(kernel, bytes);
  kernel<<<dim3(pieces(n, TILE), pieces(m, TILE)), THREADS, bytes>>>(a, b, c, m, n, k);
}

}  // namespace ampere
