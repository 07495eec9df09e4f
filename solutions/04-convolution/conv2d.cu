// conv2d: a block computes one tile of one output plane. For each input channel in turn, it loads the patch that the
// tile's windows cover, and that channel's weights, into shared memory.
#include <cuda_runtime.h>

constexpr int TILE = 16;
constexpr int MAX_K = 32;
constexpr int MAX_PATCH = TILE + MAX_K - 1;

// Copies a rectangle of rows x cols with all the block's threads, whether it is larger than the block or smaller.
template <int ROOM>
__device__ void load(float (&to)[ROOM][ROOM], const float* from, int stride, int rows, int cols) {
  for (int y = threadIdx.y; y < rows; y += TILE)
    for (int x = threadIdx.x; x < cols; x += TILE) to[y][x] = from[y * stride + x];
}

__global__ void convolve(const float* in, const float* filter, float* out, int channels, int height, int width, int k) {
  __shared__ float patch[MAX_PATCH][MAX_PATCH];
  __shared__ float weights[MAX_K][MAX_K];
  const int out_height = height - k + 1, out_width = width - k + 1;
  const int image = blockIdx.z / channels, out_channel = blockIdx.z % channels;
  const int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
  const int x = threadIdx.x, y = threadIdx.y;
  const bool has_output = top + y < out_height && left + x < out_width;
  // The tile and its halo, cut short where the image ends.
  const int patch_rows = min(TILE + k - 1, height - top), patch_cols = min(TILE + k - 1, width - left);

  float sum = 0.0f;
  for (int channel = 0; channel < channels; ++channel) {
    const float* plane = in + (image * channels + channel) * height * width;
    load(patch, plane + top * width + left, width, patch_rows, patch_cols);
    load(weights, filter + (out_channel * channels + channel) * k * k, k, k, k);
    __syncthreads();  // A window holds elements that other threads load: wait until they have.

    if (has_output)
      for (int dy = 0; dy < k; ++dy)
        for (int dx = 0; dx < k; ++dx) sum += patch[y + dy][x + dx] * weights[dy][dx];
    __syncthreads();  // The next channel must not overwrite what slower threads still read.
  }
  if (has_output) out[(blockIdx.z * out_height + top + y) * out_width + left + x] = sum;
}

extern "C" void solve(const float* in, const float* filter, float* out, int batch, int channels, int height, int width,
                      int k) {
  const int out_height = height - k + 1, out_width = width - k + 1;
  const dim3 grid((out_width + TILE - 1) / TILE, (out_height + TILE - 1) / TILE, batch * channels);
  convolve<<<grid, dim3(TILE, TILE)>>>(in, filter, out, channels, height, width, k);
}
