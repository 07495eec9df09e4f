// Takes 64 x 64 tiles of pixels to their spectra and back, with one block of two warps for each.
//
// A column's 64 real pixels are folded into 32 complex numbers, x[j] - i x[j + 32], and each is turned by j / 128 of a
// circle. Their 32-point transform gives the column's spectrum at 32 frequencies that lie halfway between the usual
// ones; the other 32 are their conjugates. Products of such spectra give a correlation in which whatever wraps round
// the tile's edge changes sign. That does no harm, since outputs that wrap round are thrown away in any case.
#pragma once

#include "../common/launch_sizes.cuh"
#include "conv2d_shape.cuh"
#include "fft_in_registers.cuh"

namespace fft {

constexpr int SIDE = 2 * POINTS;     // of a tile, and the threads in a block
constexpr int BINS = POINTS * SIDE;  // complex numbers in a spectrum

constexpr unsigned RUN = 64;  // bins that lie together

/// The transforms want a spectrum's bins together, and the product one bin of every spectrum. So the first RUN bins of
/// each spectrum come first, and then the next RUN of each.
struct Spectra {
  Complex* bins;
  int count;

  Complex* end() const { return bins + count * BINS; }
  __device__ Complex* at(int spectrum, unsigned bin) const {
    return bins + ((bin / RUN * count + spectrum) * RUN + bin % RUN);
  }
};

struct Tile {
  int image, top, left;
};

/// Covers the images with tiles that overlap by k - 1 pixels, so that every window lies wholly inside one of them.
struct Tiles {
  int step, down, across, count;

  explicit Tiles(Shape shape)
      : step(SIDE - shape.k + 1),
        down(pieces(shape.out_height(), step)),
        across(pieces(shape.out_width(), step)),
        count(shape.batch * down * across) {}

  __device__ Tile operator[](int i) const { return {i / across / down, i / across % down * step, i % across * step}; }
};

/// Between the transforms of columns and of rows. The padding lets a warp walk either way without bank conflicts.
using Exchange = Complex[POINTS][SIDE + 1];

/// Transforms rows x cols pixels, padded with zeros to a tile, into spectrum number blockIdx.x.
__device__ __forceinline__ void transform(const float* pixels, int pitch, int rows, int cols, Spectra spectra) {
  __shared__ Exchange exchange;
  const int x = threadIdx.x, row = threadIdx.x % POINTS;
  const float* column = pixels + x;
  const bool inside = x < cols;
  const auto pixel = [&](int y) { return y < rows && inside ? __ldg(column + y * pitch) : 0.0f; };

  // Columns: one for each thread.
  Complex z[POINTS];
#pragma unroll
  for (int y = 0; y < POINTS; ++y) z[y] = rotate({pixel(y), -pixel(y + POINTS)}, -y);
  forward(z);
#pragma unroll
  for (int y = 0; y < POINTS; ++y) exchange[y][x] = z[y];
  __syncthreads();  // A row holds one number from every thread.

  // Rows: the first warp finds each row's even frequencies, and the second its odd ones.
  if (threadIdx.x < POINTS) {
#pragma unroll
    for (int i = 0; i < POINTS; ++i) z[i] = exchange[row][i] + exchange[row][i + POINTS];
  } else {
#pragma unroll
    for (int i = 0; i < POINTS; ++i) z[i] = rotate(exchange[row][i] - exchange[row][i + POINTS], -i * TURN / SIDE);
  }
  forward(z);
#pragma unroll
  for (int i = 0; i < POINTS; ++i) *spectra.at(blockIdx.x, i * SIDE + threadIdx.x) = z[i];
}

/// Spectrum c * tiles + t is that of tile t in channel c.
__global__ void __launch_bounds__(SIDE) transform_inputs(const float* in, Spectra spectra, Shape shape, Tiles tiles) {
  const Tile tile = tiles[blockIdx.x % tiles.count];
  const int plane = tile.image * shape.channels + blockIdx.x / tiles.count;
  transform(in + (plane * shape.height + tile.top) * shape.width + tile.left, shape.width, shape.height - tile.top,
            shape.width - tile.left, spectra);
}

/// Spectrum c * channels + o is that of the weights from input channel c to output channel o.
__global__ void __launch_bounds__(SIDE) transform_filter(const float* filter, Spectra spectra, int channels, int k) {
  const int plane = blockIdx.x % channels * channels + blockIdx.x / channels;
  // k is never above POINTS. Saying so spares the loads of the lower half.
  transform(filter + plane * k * k, k, min(k, POINTS), k, spectra);
}

/// The steps of `transform` backwards, but for a factor of BINS. Spectrum o * tiles + t is that of tile t in output
/// channel o.
__global__ void __launch_bounds__(SIDE) restore_outputs(Spectra spectra, float* out, Shape shape, Tiles tiles) {
  __shared__ Exchange exchange;
  const int x = threadIdx.x, row = threadIdx.x % POINTS;
  const bool second_warp = threadIdx.x >= POINTS;

  // Rows: each warp finds what its frequencies contribute.
  Complex z[POINTS];
#pragma unroll
  for (int i = 0; i < POINTS; ++i) z[i] = *spectra.at(blockIdx.x, i * SIDE + threadIdx.x);
  inverse(z);
  if (second_warp) {
#pragma unroll
    for (int i = 0; i < POINTS; ++i) z[i] = rotate(z[i], i * TURN / SIDE);
  }
#pragma unroll
  for (int i = 0; i < POINTS; ++i) exchange[row][second_warp * POINTS + i] = z[i];
  __syncthreads();  // A column holds numbers from every thread.

  // Columns: the odd frequencies count positively in the left half of the tile, and negatively in the right.
  const Tile tile = tiles[blockIdx.x % tiles.count];
  if (x >= min(tiles.step, shape.out_width() - tile.left)) return;
  const float sign = second_warp ? -1.0f : 1.0f;
#pragma unroll
  for (int y = 0; y < POINTS; ++y) {
    const Complex even = exchange[y][x % POINTS], odd = exchange[y][POINTS + x % POINTS];
    z[y] = {even.re + sign * odd.re, even.im + sign * odd.im};
  }
  inverse(z);

  const int plane = tile.image * shape.channels + blockIdx.x / tiles.count;
  const int pitch = shape.out_width(), rows = min(tiles.step, shape.out_height() - tile.top);
  float* column = out + (plane * shape.out_height() + tile.top) * pitch + tile.left + x;
#pragma unroll
  for (int y = 0; y < POINTS; ++y) {
    const Complex folded = rotate(z[y], y);
    if (y < rows) column[y * pitch] = folded.re;
    if (y + POINTS < rows) column[(y + POINTS) * pitch] = -folded.im;
  }
}

}  // namespace fft
