// A convolution layer in the frequency domain. Each bin has a small complex matrix product of its own:
//   outputs[o][tile] = sum over c of inputs[c][tile] * conjugate(filter[c][o])
#pragma once

#include "../common/tile_copy.cuh"
#include "conv2d_transform.cuh"

namespace fft {

constexpr int BLOCK_BINS = 8;   // neighbouring lanes take neighbouring bins, so that they use whole sectors
constexpr int TILE_GROUPS = 8;  // threads that differ in their tiles
constexpr int OUT_GROUPS = 4;   // threads that differ in their output channels
constexpr int THREAD_OUTS = 8;  // output channels for each thread
constexpr int SLAB = 8;         // input channels in one stage
constexpr int STAGES = 2;
constexpr int BLOCK_OUTS = OUT_GROUPS * THREAD_OUTS;
constexpr int PRODUCT_THREADS = BLOCK_BINS * TILE_GROUPS * OUT_GROUPS;
static_assert(BINS % BLOCK_BINS == 0 && BLOCK_BINS % 2 == 0, "bins are copied in pairs");

template <int THREAD_TILES>
struct alignas(16) Stage {
  Complex inputs[SLAB][TILE_GROUPS * THREAD_TILES][BLOCK_BINS];
  Complex filter[SLAB][BLOCK_OUTS][BLOCK_BINS];
};

/// A sum of products (a + bi)(c - di), with three multiply-adds for each in place of four.
struct Sum {
  float ac, bd, mixed;

  __device__ void add(Complex x, Complex w) {
    ac += x.re * w.re;
    bd += x.im * w.im;
    mixed += (x.re + x.im) * (w.re - w.im);  // Each bracket is worked out once, for all the sums that use it.
  }
  __device__ Complex total() const { return {ac + bd, mixed - ac + bd}; }
};

/// Takes `from` as a table of rows x cols spectra, and starts to copy this block's bins of those from (top, left) on.
/// Beyond the table's edges it gives zeros.
template <int COLS>
__device__ void start_spectra(Complex (&to)[SLAB][COLS][BLOCK_BINS], Spectra from, int rows, int cols, int top,
                              int left, int first_bin) {
  static_assert(COLS * BLOCK_BINS <= 2 * PRODUCT_THREADS);
  const int col = threadIdx.x * 2 / BLOCK_BINS, bin = threadIdx.x * 2 % BLOCK_BINS;
  if (col >= COLS) return;
  const Complex* source = from.at(top * cols + left + col, first_bin + bin);
#pragma unroll
  for (int row = 0; row < SLAB; ++row, source += cols * RUN)
    start_copy<16>(&to[row][col][bin], source, top + row < rows && left + col < cols);
}

/// A thread keeps THREAD_TILES x THREAD_OUTS sums of one bin in its registers.
template <int THREAD_TILES>
__global__ void __launch_bounds__(PRODUCT_THREADS, 1)
    multiply_spectra(Spectra inputs, Spectra filter, Spectra outputs, int tiles, int channels) {
  extern __shared__ float4 memory[];
  auto* ring = reinterpret_cast<Stage<THREAD_TILES>*>(memory);
  const int first_out = blockIdx.x * BLOCK_OUTS, first_bin = blockIdx.y * BLOCK_BINS;
  const int first_tile = blockIdx.z * TILE_GROUPS * THREAD_TILES;
  const int bin = threadIdx.x % BLOCK_BINS, tile = threadIdx.x / BLOCK_BINS % TILE_GROUPS;
  const int out = threadIdx.x / BLOCK_BINS / TILE_GROUPS * THREAD_OUTS;
  const int slabs = pieces(channels, SLAB);
  const auto start_slab = [&](int slab) {
    if (slab < slabs) {
      start_spectra(ring[slab % STAGES].inputs, inputs, channels, tiles, slab * SLAB, first_tile, first_bin);
      start_spectra(ring[slab % STAGES].filter, filter, channels, channels, slab * SLAB, first_out, first_bin);
    }
    close_copy_group();
  };

  Sum sums[THREAD_TILES][THREAD_OUTS] = {};
  for (int slab = 0; slab < STAGES - 1; ++slab) start_slab(slab);
  for (int slab = 0; slab < slabs; ++slab) {
    wait_for_copy_groups<STAGES - 2>();
    __syncthreads();  // Everyone's part of this slab has arrived, and no one still reads the stage to be refilled.
    start_slab(slab + STAGES - 1);
    const auto& stage = ring[slab % STAGES];
#pragma unroll
    for (int c = 0; c < SLAB; ++c)
#pragma unroll
      for (int o = 0; o < THREAD_OUTS; ++o)
#pragma unroll
        for (int t = 0; t < THREAD_TILES; ++t)
          sums[t][o].add(stage.inputs[c][t * TILE_GROUPS + tile][bin], stage.filter[c][out + o][bin]);
  }

  // A transform and its inverse together multiply by BINS. This is where that is undone.
#pragma unroll
  for (int o = 0; o < THREAD_OUTS; ++o)
#pragma unroll
    for (int t = 0; t < THREAD_TILES; ++t) {
      const int row = first_out + out + o, col = first_tile + t * TILE_GROUPS + tile;
      const Complex total = sums[t][o].total();
      if (row < channels && col < tiles)
        *outputs.at(row * tiles + col, first_bin + bin) = {total.re / BINS, total.im / BINS};
    }
}

template <int THREAD_TILES>
void launch_product(Spectra inputs, Spectra filter, Spectra outputs, int tiles, int channels) {
  const dim3 grid(pieces(channels, BLOCK_OUTS), BINS / BLOCK_BINS, pieces(tiles, TILE_GROUPS * THREAD_TILES));
  constexpr int BYTES = STAGES * sizeof(Stage<THREAD_TILES>);
  allow_shared_bytes(multiply_spectra<THREAD_TILES>, BYTES);
  multiply_spectra<THREAD_TILES><<<grid, PRODUCT_THREADS, BYTES>>>(inputs, filter, outputs, tiles, channels);
}

/// Blocks come in three sizes, so that few of their tiles are padding. Seven tiles a thread fill its registers.
/// Only the smallest fits a T4's shared memory.
inline void multiply(Spectra inputs, Spectra filter, Spectra outputs, int tiles, int channels) {
  const auto padded = [&](int thread_tiles) { return pieces(tiles, TILE_GROUPS * thread_tiles) * thread_tiles; };
  const bool small = tiles <= 2 * TILE_GROUPS || !fits_shared(STAGES * sizeof(Stage<7>));
  const auto launch = small ? launch_product<1> : padded(5) < padded(7) ? launch_product<5> : launch_product<7>;
  launch(inputs, filter, outputs, tiles, channels);
}

}  // namespace fft
