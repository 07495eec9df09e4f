// A convolution layer summed term by term, as a matrix product whose second factor is never written out. Outputs are
// numbered straight through the batch's images, so no lane is idle however narrow those are. A thread keeps 4 pixels of
// several output channels in registers. Weights come from shared memory, and pixels from the L1 cache.
#pragma once

#include <algorithm>

#include "../common/launch_sizes.cuh"
#include "conv2d_shape.cuh"

namespace direct {

constexpr int THREADS = 128;
constexpr int PIXELS = 4;  // for each thread
constexpr int BLOCK_PIXELS = THREADS * PIXELS;
constexpr int TAPS = 256;    // in shared memory at a time. A tap is an input channel and a place in the window.
constexpr int TAP_COST = 8;  // to load a pixel, counted in multiply-adds

/// The weights of one tap for the block's output channels, aligned so that they are read up to 16 bytes at a time.
template <int OUTS>
struct alignas(OUTS % 4 == 0 ? 16 : 4) Weights {
  float of[OUTS];
};

template <int OUTS>
__global__ void __launch_bounds__(THREADS, 4)
    convolve(const float* __restrict__ in, const float* __restrict__ filter, float* out, Shape shape) {
  __shared__ Weights<OUTS> weights[TAPS];
  __shared__ int offsets[TAPS];  // from a window's corner in the first channel
  const int k = shape.k, taps = shape.channels * k * k;
  const int plane = shape.height * shape.width, out_plane = shape.out_height() * shape.out_width();
  // Neighbouring blocks take the same pixels, so that all but the first find them in the L2 cache.
  const int groups = pieces(shape.channels, OUTS), first_out = blockIdx.x % groups * OUTS;
  const int first = blockIdx.x / groups * BLOCK_PIXELS + threadIdx.x, pixels = shape.batch * out_plane;

  const float* corners[PIXELS];
  int targets[PIXELS];
#pragma unroll
  for (int p = 0; p < PIXELS; ++p) {
    const int pixel = min(first + p * THREADS, pixels - 1), image = pixel / out_plane, place = pixel % out_plane;
    corners[p] = in + image * shape.channels * plane + place + place / shape.out_width() * (k - 1);
    targets[p] = (image * shape.channels + first_out) * out_plane + place;
  }

  float sums[PIXELS][OUTS] = {};
  for (int done = 0; done < taps; done += TAPS) {
    const int count = min(taps - done, TAPS);
    __syncthreads();  // No one may still be reading the taps before these.
    for (int i = threadIdx.x; i < count; i += THREADS) {
      const int tap = done + i;
      offsets[i] = tap / (k * k) * plane + tap / k % k * shape.width + tap % k;
      Weights<OUTS> loaded;
      for (int o = 0; o < OUTS; ++o) loaded.of[o] = filter[min(first_out + o, shape.channels - 1) * taps + tap];
      weights[i] = loaded;
    }
    __syncthreads();  // A thread reads taps that others loaded.
#pragma unroll 4
    for (int i = 0; i < count; ++i) {
      const Weights<OUTS> tap = weights[i];
#pragma unroll
      for (int p = 0; p < PIXELS; ++p) {
        const float pixel = __ldg(&corners[p][offsets[i]]);
        for (int o = 0; o < OUTS; ++o) sums[p][o] += pixel * tap.of[o];
      }
    }
  }

#pragma unroll
  for (int o = 0; o < OUTS; ++o)
#pragma unroll
    for (int p = 0; p < PIXELS; ++p) {
      if (first + p * THREADS < pixels && first_out + o < shape.channels) out[targets[p] + o * out_plane] = sums[p][o];
    }
}

struct Plan {
  double cost;  ///< in multiply-adds
  int blocks;
  void (*kernel)(const float*, const float*, float*, Shape);

  void launch(const float* in, const float* filter, float* out, Shape shape) const {
    kernel<<<blocks, THREADS>>>(in, filter, out, shape);
  }
};

/// Fewer blocks than two for each multiprocessor take no less time than that many.
template <int OUTS>
Plan consider(Shape shape) {
  const int blocks =
      pieces(shape.batch * shape.out_height() * shape.out_width(), BLOCK_PIXELS) * pieces(shape.channels, OUTS);
  const double busy = std::max(blocks, 2 * gpu_attribute(cudaDevAttrMultiProcessorCount));
  return {busy * BLOCK_PIXELS * shape.channels * shape.k * shape.k * (OUTS + TAP_COST), blocks, convolve<OUTS>};
}

/// More output channels for each thread share its loads better, but may be mostly padding.
inline Plan best_plan(Shape shape) {
  return std::min(
      {consider<1>(shape), consider<4>(shape), consider<8>(shape), consider<12>(shape), consider<16>(shape)},
      [](const Plan& a, const Plan& b) { return a.cost < b.cost; });
}

}  // namespace direct
