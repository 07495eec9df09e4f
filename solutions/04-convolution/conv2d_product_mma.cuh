// The product of conv2d_product.cuh on the tensor cores, at a float's precision.
//
// They read only 11 bits of a float, which is tf32. So each factor is split, x = high + low and w = HIGH + LOW, and
//   x * w = high * HIGH + (x * LOW + low * HIGH).
// The bracket is under a thousandth of the whole, so the 8 bits of bf16 are enough for its factors. With those, one mma
// is twice as deep, and does both its terms.
#pragma once

#include "../common/team.cuh"
#include "../common/tile_copy.cuh"
#include "conv2d_transform.cuh"

namespace fft::tensor {

constexpr int QUAD = 4;         // lanes; ../common/mma.cuh says how they hold an operand
constexpr int SQUARE = 8;       // One mma takes so many tiles and input channels, and twice as many output channels.
constexpr int PAIRS = 4;        // of neighbouring bins in a block. A warp has one, so it moves 16 bytes at a time.
constexpr int BLOCK_OUTS = 32;  // output channels
constexpr int STAGES = 3;
constexpr int THREADS = WARP * PAIRS * BLOCK_OUTS / (2 * SQUARE);

using Pair = Pack<Complex, 2>;

/// This block's bins of a table of spectra. A warp takes the same pair from four rows and eight columns at once, and
/// the exclusive-or spreads those over the banks.
template <int ROWS, int COLS>
struct Table {
  Pair pairs[ROWS][COLS][PAIRS];
  __device__ Pair& at(int row, int col, int pair) { return pairs[row][col][pair ^ (row & (PAIRS - 1))]; }
};

template <int TILES>
struct Stage {
  Table<SQUARE, TILES> inputs;
  Table<SQUARE, BLOCK_OUTS> filter;
};

template <int TILES>
union Shared {
  Stage<TILES> ring[STAGES];
  Table<TILES / 2, 2 * BLOCK_OUTS> outputs;

  __device__ Pair& output(int out, int tile, int pair) {
    return outputs.at(tile / 2, tile % 2 * BLOCK_OUTS + out, pair);
  }
};

/// Starts to copy this block's bins of the spectra from (top, left) on. Beyond the table's edges it gives zeros.
template <int COLS>
__device__ void start_spectra(Table<SQUARE, COLS>& to, Spectra from, int rows, int cols, int top, int left, int bin) {
  constexpr int AT_ONCE = THREADS / (COLS * PAIRS);  // rows
  static_assert(SQUARE % AT_ONCE == 0);
  const int pair = threadIdx.x % PAIRS, col = threadIdx.x / PAIRS % COLS, first = threadIdx.x / PAIRS / COLS % AT_ONCE;
  if (threadIdx.x >= AT_ONCE * COLS * PAIRS) return;
  const Complex* source = from.at((top + first) * cols + left + col, bin + 2 * pair);
  const int height = left + col < cols ? rows - top - first : 0;
#pragma unroll
  for (int row = 0; row < SQUARE; row += AT_ONCE, source += AT_ONCE * cols * RUN)
    start_copy<16>(&to.at(first + row, col, pair), source, row < height);
}

/// A float's high part as tf32, and its two factors in the bracket as bf16.
struct Split {
  unsigned high, bracket;
  __device__ Split operator-() const { return {high ^ 0x80000000, bracket ^ 0x80008000}; }
};

template <bool IS_WEIGHT>
__device__ Split split(float x) {
  // Beside 8,192 x, the sum has room for only 11 bits of x.
  const float high = fmaf(x, -8192.0f, __fmul_rn(x, 8193.0f)), low = x - high;
  Split parts = {__float_as_uint(high)};
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(parts.bracket) : "f"(IS_WEIGHT ? high : low), "f"(IS_WEIGHT ? low : x));
  return parts;
}

/// Four sums (16 x 8) += w (16 x 8) * x (8 x 8), by the whole warp.
__device__ inline void multiply_add(float (&sums)[4], const Split (&w)[4], const Split (&x)[2]) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(w[0].bracket), "r"(w[1].bracket), "r"(w[2].bracket), "r"(w[3].bracket), "r"(x[0].bracket),
        "r"(x[1].bracket));
  asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(w[0].high), "r"(w[1].high), "r"(w[2].high), "r"(w[3].high), "r"(x[0].high), "r"(x[1].high));
}

/// A lane's share of its warp's sums: two bins of 16 output channels in all the block's tiles.
template <int TILES>
struct Sums {
  const int pair = threadIdx.x / WARP % PAIRS, member = threadIdx.x % QUAD, quad = threadIdx.x % WARP / QUAD;
  const int out = threadIdx.x / WARP / PAIRS * 2 * SQUARE + quad;
  float re[2][TILES / SQUARE][4] = {}, im[2][TILES / SQUARE][4] = {};

  __device__ void add(Stage<TILES>& stage) {
    Split w_re[2][4], w_im[2][4], minus_w_im[2][4];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      const Pair w = stage.filter.at(member + i / 2 * QUAD, out + i % 2 * SQUARE, pair);
      for (int bin = 0; bin < 2; ++bin) {
        w_re[bin][i] = split<true>(w[bin].re), w_im[bin][i] = split<true>(w[bin].im);
        minus_w_im[bin][i] = -w_im[bin][i];
      }
    }
#pragma unroll
    for (int t = 0; t < TILES / SQUARE; ++t) {
      const Pair upper = stage.inputs.at(member, t * SQUARE + quad, pair);
      const Pair lower = stage.inputs.at(member + QUAD, t * SQUARE + quad, pair);
#pragma unroll
      for (int bin = 0; bin < 2; ++bin) {
        const Split x_re[] = {split<false>(upper[bin].re), split<false>(lower[bin].re)};
        const Split x_im[] = {split<false>(upper[bin].im), split<false>(lower[bin].im)};
        multiply_add(re[bin][t], w_re[bin], x_re), multiply_add(im[bin][t], w_re[bin], x_im);
        multiply_add(re[bin][t], w_im[bin], x_im), multiply_add(im[bin][t], minus_w_im[bin], x_re);
      }
    }
  }

  /// A transform and its inverse together multiply by BINS. This is where that is undone.
  __device__ void put_in(Shared<TILES>& shared) const {
#pragma unroll
    for (int t = 0; t < TILES / SQUARE; ++t)
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const auto total = [&](int bin) { return Complex{re[bin][t][i] / BINS, im[bin][t][i] / BINS}; };
        shared.output(out + i / 2 * SQUARE, t * SQUARE + 2 * member + i % 2, pair) = {total(0), total(1)};
      }
  }
};

template <int TILES>
__global__ void __launch_bounds__(THREADS, 1)
    multiply_split(Spectra inputs, Spectra filter, Spectra outputs, int tiles, int channels) {
#if __CUDA_ARCH__ >= 800
  extern __shared__ float4 memory[];
  auto& shared = *reinterpret_cast<Shared<TILES>*>(memory);
  const int first_out = blockIdx.x * BLOCK_OUTS, first_tile = blockIdx.y * TILES, first_bin = blockIdx.z * 2 * PAIRS;
  const int slabs = pieces(channels, SQUARE);
  const auto start_slab = [&](int slab) {
    if (slab < slabs) {
      Stage<TILES>& stage = shared.ring[slab % STAGES];
      start_spectra(stage.inputs, inputs, channels, tiles, slab * SQUARE, first_tile, first_bin);
      start_spectra(stage.filter, filter, channels, channels, slab * SQUARE, first_out, first_bin);
    }
    close_copy_group();
  };

  // Two warps share each tensor core. One starts its copies while the other multiplies.
  const bool copies_first = threadIdx.x < THREADS / 2;
  Sums<TILES> sums;
  for (int slab = 0; slab < STAGES - 1; ++slab) start_slab(slab);
  for (int slab = 0; slab < slabs; ++slab) {
    wait_for_copy_groups<STAGES - 2>();
    __syncthreads();  // Everyone's part of this slab has arrived, and no one still reads the stage to be refilled.
    if (copies_first) start_slab(slab + STAGES - 1);
    sums.add(shared.ring[slab % STAGES]);
    if (!copies_first) start_slab(slab + STAGES - 1);
  }

  // A warp's two bins are half a sector, so the block puts its warps' side by side before they leave.
  __syncthreads();  // The outputs take the ring's place.
  sums.put_in(shared);
  __syncthreads();  // A thread stores what others have computed.
#pragma unroll 4
  for (unsigned i = threadIdx.x; i < BLOCK_OUTS * TILES * PAIRS; i += THREADS) {
    const int pair = i % PAIRS, tile = i / PAIRS % TILES, out = i / PAIRS / TILES;
    if (first_out + out < channels && first_tile + tile < tiles)
      store_pack(outputs.at((first_out + out) * tiles + first_tile + tile, first_bin + 2 * pair),
                 shared.output(out, tile, pair));
  }
#endif
}

template <int TILES>
void launch_split(Spectra inputs, Spectra filter, Spectra outputs, int tiles, int channels) {
  const dim3 grid(pieces(channels, BLOCK_OUTS), pieces(tiles, TILES), BINS / (2 * PAIRS));
  allow_shared_bytes(multiply_split<TILES>, sizeof(Shared<TILES>));
  multiply_split<TILES><<<grid, THREADS, sizeof(Shared<TILES>)>>>(inputs, filter, outputs, tiles, channels);
}

/// The GPUs with room for the ring are also those whose tf32 is much faster than their float.
inline bool is_worth_using() {
  cudaFuncAttributes built = {};
  cudaFuncGetAttributes(&built, multiply_split<56>);
  return built.ptxVersion >= 80 && fits_shared(sizeof(Shared<56>));
}

/// Blocks come in three sizes, so that few of their tiles are padding.
inline void multiply(Spectra inputs, Spectra filter, Spectra outputs, int tiles, int channels) {
  const auto padded = [&](int size) { return pieces(tiles, size) * size; };
  const auto launch = tiles <= 16 ? launch_split<16> : padded(40) < padded(56) ? launch_split<40> : launch_split<56>;
  launch(inputs, filter, outputs, tiles, channels);
}

}  // namespace fft::tensor
