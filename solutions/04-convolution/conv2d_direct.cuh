// A convolution layer summed term by term. A thread keeps 4 rows of 8 output channels in registers, so each pixel that
// it reads from shared memory serves 8 sums, and each weight 4. The next input channel arrives while this one is used.
#pragma once

#include "../common/launch_sizes.cuh"
#include "../common/tile_copy.cuh"
#include "conv2d_shape.cuh"

namespace direct {

constexpr int WIDTH = 32;  // of a block's tile: one column for each lane
constexpr int WARPS = 4;
constexpr int ROWS = 4;  // for each thread
constexpr int OUTS = 8;  // output channels, for each thread and for the block
constexpr int HEIGHT = WARPS * ROWS;
constexpr int THREADS = WARPS * WIDTH;

/// The weights of one tap for all the block's output channels, aligned so that they are read 16 bytes at a time.
struct alignas(16) Tap {
  float weights[OUTS];
};

/// A stage holds one input channel: k * k taps, then the patch that the tile's windows cover. This is its size in taps.
__host__ __device__ constexpr int stage_size(int k) { return k * k + pieces((HEIGHT + k - 1) * (WIDTH + k - 1), OUTS); }
constexpr int shared_bytes(int k) { return 2 * stage_size(k) * sizeof(Tap); }

/// A block's part of the output.
struct Part {
  int image, first_out, top, left;
};

/// Starts to fill a stage, with zeros for pixels and weights that do not exist.
__device__ inline void start_channel(Tap* stage, const float* in, const float* filter, Shape shape, Part part,
                                     int channel) {
  const int k = shape.k, pitch = WIDTH + k - 1;
  for (int i = threadIdx.x; i < k * k * OUTS; i += THREADS) {
    const int tap = i / OUTS, o = part.first_out + i % OUTS;
    const bool inside = o < shape.channels;
    start_copy<4>(&stage[tap].weights[i % OUTS], filter + (inside ? (o * shape.channels + channel) * k * k + tap : 0),
                  inside);
  }
  float* patch = reinterpret_cast<float*>(stage + k * k);
  const float* corner =
      in + ((part.image * shape.channels + channel) * shape.height + part.top) * shape.width + part.left;
#pragma unroll 1
  for (int x = threadIdx.x % WIDTH; x < pitch; x += WIDTH)
#pragma unroll 1
    for (int y = threadIdx.x / WIDTH; y < HEIGHT + k - 1; y += WARPS) {
      const bool inside = part.top + y < shape.height && part.left + x < shape.width;
      start_copy<4>(&patch[y * pitch + x], corner + (inside ? y * shape.width + x : 0), inside);
    }
  close_copy_group();
}

__device__ inline void add_channel(float (&sums)[ROWS][OUTS], const Tap* stage, int k, int y, int x) {
  const float* patch = reinterpret_cast<const float*>(stage + k * k);
  for (int dy = 0; dy < k; ++dy)
    for (int dx = 0; dx < k; ++dx) {
      const Tap tap = stage[dy * k + dx];
#pragma unroll
      for (int row = 0; row < ROWS; ++row) {
        const float pixel = patch[(y + row + dy) * (WIDTH + k - 1) + x + dx];
#pragma unroll
        for (int o = 0; o < OUTS; ++o) sums[row][o] += pixel * tap.weights[o];
      }
    }
}

__global__ void __launch_bounds__(THREADS) convolve(const float* in, const float* filter, float* out, Shape shape) {
  extern __shared__ Tap stages[];
  const auto stage_of = [&](int channel) { return stages + channel % 2 * stage_size(shape.k); };
  const Part part = {int(blockIdx.z % shape.batch), int(blockIdx.z / shape.batch * OUTS), int(blockIdx.y * HEIGHT),
                     int(blockIdx.x * WIDTH)};
  const int y = threadIdx.x / WIDTH * ROWS, x = threadIdx.x % WIDTH;
  const bool has_output = part.top + y < shape.out_height() && part.left + x < shape.out_width();

  float sums[ROWS][OUTS] = {};
  start_channel(stage_of(0), in, filter, shape, part, 0);
  for (int channel = 0; channel < shape.channels; ++channel) {
    wait_for_copy_groups<0>();
    __syncthreads();  // Everyone's part of this channel has arrived, and no one still reads the stage to be refilled.
    if (channel + 1 < shape.channels) start_channel(stage_of(channel + 1), in, filter, shape, part, channel + 1);
    if (has_output) add_channel(sums, stage_of(channel), shape.k, y, x);
  }

#pragma unroll
  for (int o = 0; o < OUTS; ++o)
#pragma unroll
    for (int row = 0; row < ROWS; ++row) {
      const int plane = part.image * shape.channels + part.first_out + o, out_y = part.top + y + row;
      if (has_output && part.first_out + o < shape.channels && out_y < shape.out_height())
        out[(plane * shape.out_height() + out_y) * shape.out_width() + part.left + x] = sums[row][o];
    }
}

inline void launch(const float* in, const float* filter, float* out, Shape shape) {
  const dim3 grid(pieces(shape.out_width(), WIDTH), pieces(shape.out_height(), HEIGHT),
                  shape.batch * pieces(shape.channels, OUTS));
  const int bytes = shared_bytes(shape.k);
  allow_shared_bytes(convolve, bytes);
  convolve<<<grid, THREADS, bytes>>>(in, filter, out, shape);
}

}  // namespace direct
