// matmul: a block computes a 64 x 64 tile of c from tiles of a and b in shared memory. Each of its four warps keeps
// 2 x 2 fragments of sums in registers and feeds the tensor cores.
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

constexpr int SIDE = 16;  // of a fragment
constexpr int PARTS = 2;  // fragments along each side of a warp's tile
constexpr int WARPS = 2;  // warps along each side of a block's tile
constexpr int TILE = WARPS * PARTS * SIDE;
constexpr int THREADS = WARPS * WARPS * 32;
constexpr int CHUNK = sizeof(uint4) / sizeof(half);  // halves in one 16-byte load
constexpr int PAD = CHUNK;                           // keeps rows aligned, and starts them in different banks

using FragmentA = wmma::fragment<wmma::matrix_a, SIDE, SIDE, SIDE, half, wmma::row_major>;
using FragmentB = wmma::fragment<wmma::matrix_b, SIDE, SIDE, SIDE, half, wmma::row_major>;
using FragmentC = wmma::fragment<wmma::accumulator, SIDE, SIDE, SIDE, float>;

// Fills a tile from (top, left) of a rows x cols matrix, with zeros beyond its edges. Sizes are multiples of 16, so
// every chunk is aligned, and lies wholly inside the matrix or wholly outside.
template <int ROWS, int COLS>
__device__ void load_tile(half (*tile)[COLS + PAD], const half* matrix, int rows, int cols, int top, int left) {
  for (int i = threadIdx.x * CHUNK; i < ROWS * COLS; i += THREADS * CHUNK) {
    const int y = i / COLS, x = i % COLS;
    uint4 chunk = {};
    if (top + y < rows && left + x < cols)
      chunk = *reinterpret_cast<const uint4*>(&matrix[(top + y) * cols + left + x]);
    *reinterpret_cast<uint4*>(&tile[y][x]) = chunk;
  }
}

__global__ void multiply(const half* a, const half* b, half* c, int m, int n, int k) {
  __shared__ __align__(32) half a_tile[TILE][SIDE + PAD];
  __shared__ __align__(32) half b_tile[SIDE][TILE + PAD];
  __shared__ __align__(32) float c_tile[TILE][TILE + PAD];
  const int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
  const int warp = threadIdx.x / 32;
  const int warp_top = warp / WARPS * PARTS * SIDE, warp_left = warp % WARPS * PARTS * SIDE;

  FragmentC sums[PARTS][PARTS];
  for (int i = 0; i < PARTS; ++i)
    for (int j = 0; j < PARTS; ++j) wmma::fill_fragment(sums[i][j], 0.0f);

  for (int start = 0; start < k; start += SIDE) {
    load_tile<TILE, SIDE>(a_tile, a, m, k, top, start);
    load_tile<SIDE, TILE>(b_tile, b, k, n, start, left);
    __syncthreads();  // A fragment holds chunks that other warps load: wait until they have.

    FragmentA a_parts[PARTS];
    FragmentB b_parts[PARTS];
    for (int i = 0; i < PARTS; ++i) {
      wmma::load_matrix_sync(a_parts[i], &a_tile[warp_top + i * SIDE][0], SIDE + PAD);
      wmma::load_matrix_sync(b_parts[i], &b_tile[0][warp_left + i * SIDE], TILE + PAD);
    }
    for (int i = 0; i < PARTS; ++i)
      for (int j = 0; j < PARTS; ++j) wmma::mma_sync(sums[i][j], a_parts[i], b_parts[j], sums[i][j]);
    __syncthreads();  // No warp may overwrite the tiles while others still read them.
  }

  // A fragment of floats can only be stored as floats, so the sums pass through shared memory to become halves.
  for (int i = 0; i < PARTS; ++i)
    for (int j = 0; j < PARTS; ++j) {
      float* corner = &c_tile[warp_top + i * SIDE][warp_left + j * SIDE];
      wmma::store_matrix_sync(corner, sums[i][j], TILE + PAD, wmma::mem_row_major);
    }
  __syncthreads();  // A thread reads sums that other warps stored.

  for (int i = threadIdx.x; i < TILE * TILE; i += THREADS) {
    const int y = i / TILE, x = i % TILE;
    if (top + y < m && left + x < n) c[(top + y) * n + left + x] = __float2half(c_tile[y][x]);
  }
}

extern "C" void solve(const half* a, const half* b, half* c, int m, int n, int k) {
  const dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
  multiply<<<grid, THREADS>>>(a, b, c, m, n, k);
}
