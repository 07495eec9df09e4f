// transpose is limited by memory bandwidth, and memory is fastest on long runs of neighbouring addresses. So the tile
// is larger than the reference's, every load and store is 16 bytes wide, and a thread has all its loads in flight at
// once.
#include "../common/pack.cuh"

constexpr int THREADS = 512;
constexpr int TILE_ROWS = 64;
constexpr int TILE_COLS = 64;

template <int N>
__global__ void __launch_bounds__(THREADS) transpose(const float* in, float* out, int rows, int cols) {
  constexpr int PACKS = TILE_ROWS * TILE_COLS / (THREADS * N);
  __shared__ float tile[TILE_ROWS][TILE_COLS + 1];  // The spare column spreads each column over the banks.
  // Consecutive blocks go down the input, and so along the output's rows.
  const int top = blockIdx.x * TILE_ROWS, left = blockIdx.y * TILE_COLS;

  Pack<float, N> packs[PACKS];
#pragma unroll
  for (int k = 0; k < PACKS; ++k) {
    const int at = (k * THREADS + threadIdx.x) * N, row = top + at / TILE_COLS, col = left + at % TILE_COLS;
    packs[k] = row < rows && col < cols ? load_pack<N>(&in[row * cols + col]) : Pack<float, N>{};
  }
#pragma unroll
  for (int k = 0; k < PACKS; ++k) {
    const int at = (k * THREADS + threadIdx.x) * N;
    for (int i = 0; i < N; ++i) tile[at / TILE_COLS][at % TILE_COLS + i] = packs[k][i];
  }
  __syncthreads();  // A column of the tile is written by all the warps: none may read it before they have.

#pragma unroll
  for (int k = 0; k < PACKS; ++k) {
    const int at = (k * THREADS + threadIdx.x) * N, row = at % TILE_ROWS, col = at / TILE_ROWS;
    for (int i = 0; i < N; ++i) packs[k][i] = tile[row + i][col];
    if (top + row < rows && left + col < cols) store_pack(&out[(left + col) * rows + top + row], packs[k]);
  }
}

extern "C" void solve(const float* in, float* out, int rows, int cols) {
  const dim3 grid(pieces(rows, TILE_ROWS), pieces(cols, TILE_COLS));
  // The rows of both matrices must start on a pack.
  with_pack_width<FULL_PACK<float>>(rows | cols, [&](auto n) { transpose<n><<<grid, THREADS>>>(in, out, rows, cols); });
}
