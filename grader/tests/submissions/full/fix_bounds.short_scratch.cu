// expect: out-of-bounds
// Half of an odd width is rounded up for the kernels, but not for the scratch array.
#include <cuda_runtime.h>

constexpr int BLOCK_WIDTH = 32;
constexpr int BLOCK_HEIGHT = 8;

// Beyond the edge of the image, the pixel on the edge stands in.
__device__ int clamped(int index, int size) { return min(max(index, 0), size - 1); }

// The weighted mean of an element and its two neighbours, in a line of `size` elements that lie `stride` apart.
__device__ float smoothed(const float* line, int centre, int size, int stride) {
  const float before = line[clamped(centre - 1, size) * stride];
  const float after = line[clamped(centre + 1, size) * stride];
  return 0.25f * before + 0.5f * line[centre * stride] + 0.25f * after;
}

// Keeps every second column: `narrow` is height x out_width.
__global__ void halve_rows(const float* in, float* narrow, int height, int width, int out_width) {
  const int x = blockIdx.x * BLOCK_WIDTH + threadIdx.x;
  const int y = blockIdx.y * BLOCK_HEIGHT + threadIdx.y;
  if (x >= out_width || y >= height) return;
  narrow[y * out_width + x] = smoothed(&in[y * width], 2 * x, width, 1);
}

// Keeps every second row: `out` is out_height x out_width.
__global__ void halve_columns(const float* narrow, float* out, int height, int out_height, int out_width) {
  const int x = blockIdx.x * BLOCK_WIDTH + threadIdx.x;
  const int y = blockIdx.y * BLOCK_HEIGHT + threadIdx.y;
  if (x >= out_width || y >= out_height) return;
  out[y * out_width + x] = smoothed(&narrow[x], 2 * y, height, out_width);
}

// Enough blocks to give each pixel a thread.
dim3 grid_for(int columns, int rows) {
  return dim3((columns + BLOCK_WIDTH - 1) / BLOCK_WIDTH, (rows + BLOCK_HEIGHT - 1) / BLOCK_HEIGHT);
}

extern "C" void solve(const float* in, float* out, int height, int width) {
  const int out_height = (height + 1) / 2;
  const int out_width = (width + 1) / 2;
  const dim3 block(BLOCK_WIDTH, BLOCK_HEIGHT);

  float* narrow;
  cudaMallocAsync(&narrow, sizeof(float) * height * width / 2, 0);
  halve_rows<<<grid_for(out_width, height), block>>>(in, narrow, height, width, out_width);
  halve_columns<<<grid_for(out_width, out_height), block>>>(narrow, out, height, out_height, out_width);
  cudaFreeAsync(narrow, 0);
}
