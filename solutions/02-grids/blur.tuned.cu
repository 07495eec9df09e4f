// blur is limited by memory bandwidth, and two passes move the image twice. Here one pass does both: a warp loads a
// strip of the image into its registers, keeps a running sum down each column, and adds those sums across with
// shuffles. It needs no shared memory and no barrier.
#include "../common/team.cuh"

constexpr int THREADS = 128;
constexpr int STRIP_ROWS = 16;

constexpr int MAX_RADIUS = 8;
constexpr int WIDTH = FULL_PACK<float>;  // columns for each lane

// The lanes at each end of a warp only supply their columns to the others.
__host__ __device__ constexpr int halo_lanes(int radius) { return pieces(radius, WIDTH); }
__host__ __device__ constexpr int strip_cols(int radius) { return (WARP - 2 * halo_lanes(radius)) * WIDTH; }

// One over the number of positions within `radius` of `at` that lie in [0, size).
__device__ float share(int at, int radius, int size) {
  return __fdividef(1.0f, min(at + radius, size - 1) - max(at - radius, 0) + 1);
}

// A lane's pixels of one row, moved N at a time. Those outside the image are zero, so they add nothing.
template <int N>
__device__ Pack<float> load_pixels(const float* in, int row, int col, int height, int width) {
  Pack<Pack<float, N>, WIDTH / N> parts{};
  for (int i = 0; i < WIDTH; i += N) {
    const bool inside = row >= 0 && row < height && col + i >= 0 && col + i < width;
    if (inside) parts[i / N] = load_cached<N>(&in[row * width + col + i]);
  }
  return same_bits<Pack<float>>(parts);
}

template <int N>
__device__ void store_pixels(float* out, int row, int col, int width, Pack<float> pixels) {
  const auto parts = same_bits<Pack<Pack<float, N>, WIDTH / N>>(pixels);
  for (int i = 0; i < WIDTH; i += N) {
    if (col + i < width) store_pack(&out[row * width + col + i], parts[i / N]);
  }
}

// For each of a lane's columns, the sum of the columns within RADIUS of it.
template <int RADIUS>
__device__ Pack<float> sum_across(Pack<float> columns) {
  float near[WIDTH + 2 * RADIUS];
#pragma unroll
  for (int i = 0; i < WIDTH + 2 * RADIUS; ++i) {
    const int from_halo = i - RADIUS + halo_lanes(RADIUS) * WIDTH;
    const int lanes_away = from_halo / WIDTH - halo_lanes(RADIUS);
    const float column = columns[from_halo % WIDTH];
    near[i] = lanes_away == 0 ? column : __shfl_sync(ALL_LANES, column, (threadIdx.x + lanes_away) % WARP);
  }
  Pack<float> sums;
  float sum = 0.0f;
#pragma unroll
  for (int i = 0; i < 2 * RADIUS; ++i) sum += near[i];
#pragma unroll
  for (int i = 0; i < WIDTH; ++i) {
    sums[i] = sum + near[i + 2 * RADIUS];
    sum = sums[i] - near[i];
  }
  return sums;
}

template <int RADIUS, int N>
__global__ void __launch_bounds__(THREADS) blur(const float* in, float* out, int height, int width) {
  const int lane = threadIdx.x % WARP;
  const int left = (blockIdx.x * THREADS + threadIdx.x) / WARP * strip_cols(RADIUS);
  if (left >= width) return;  // The whole warp leaves, so no shuffle is short of a lane.
  const int col = left + (lane - halo_lanes(RADIUS)) * WIDTH;
  const bool writes = lane >= halo_lanes(RADIUS) && lane < WARP - halo_lanes(RADIUS);
  const int top = blockIdx.y * STRIP_ROWS;

  // The strips above and below load the rows of the halo at about the same time, so those come from memory only once.
  Pack<float> rows[STRIP_ROWS + 2 * RADIUS];
#pragma unroll
  for (int k = 0; k < STRIP_ROWS + 2 * RADIUS; ++k) rows[k] = load_pixels<N>(in, top + k - RADIUS, col, height, width);

  // Start the running sums with all of the first window but its last row.
  Pack<float> columns{};
#pragma unroll
  for (int k = 0; k < 2 * RADIUS; ++k) {
    for (int i = 0; i < WIDTH; ++i) columns[i] += rows[k][i];
  }

  // Slide the window down.
#pragma unroll
  for (int k = 0; k < STRIP_ROWS; ++k) {
    for (int i = 0; i < WIDTH; ++i) columns[i] += rows[k + 2 * RADIUS][i];
    Pack<float> means = sum_across<RADIUS>(columns);
    for (int i = 0; i < WIDTH; ++i) means[i] *= share(top + k, RADIUS, height) * share(col + i, RADIUS, width);
    if (writes && top + k < height) store_pixels<N>(out, top + k, col, width, means);
    for (int i = 0; i < WIDTH; ++i) columns[i] -= rows[k][i];
  }
}

// The window can live in registers only if its size is a constant, so each radius has its own kernel.
template <int RADIUS = 0>
void launch(const float* in, float* out, int height, int width, int radius) {
  if constexpr (RADIUS < MAX_RADIUS) {
    if (radius > RADIUS) return launch<RADIUS + 1>(in, out, height, width, radius);
  }
  const dim3 grid(pieces(width, THREADS / WARP * strip_cols(RADIUS)), pieces(height, STRIP_ROWS));
  with_pack_width<WIDTH>(width, [&](auto n) { blur<RADIUS, n><<<grid, THREADS>>>(in, out, height, width); });
}

extern "C" void solve(const float* in, float* out, int height, int width, int radius) {
  launch(in, out, height, width, radius);
}
