// blur is limited by memory bandwidth, and two passes move the image twice. Here one pass does both: a warp loads a
// strip of the image into its registers, keeps a running sum down each column, and adds those sums across with
// shuffles. It needs no shared memory and no barrier.
#include "../common/team.cuh"

constexpr int THREADS = 128;
constexpr int STRIP_ROWS = 16;

constexpr int MAX_RADIUS = 8;
constexpr int WIDTH = FULL_PACK<float>;  // columns for each lane

// The lanes at each side of a strip only supply their columns to the others.
__host__ __device__ constexpr int halo_lanes(int radius) { return pieces(radius, WIDTH); }

__host__ __device__ constexpr bool is_narrow(int width, int radius) {
  return pieces(width, WIDTH) + 2 * halo_lanes(radius) <= WARP / 2;
}

// A strip is a warp wide. Those of a narrow image need fewer lanes, and several share a warp, one below the other.
struct Strips {
  int lanes, cols, in_warp, across;

  __host__ __device__ Strips(int width, int radius, bool narrow)
      : lanes(narrow ? pieces(width, WIDTH) + 2 * halo_lanes(radius) : WARP),
        cols((lanes - 2 * halo_lanes(radius)) * WIDTH),
        in_warp(WARP / lanes),
        across(pieces(width, cols)) {}
};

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
  const Strips strips(width, RADIUS, N == 1 && is_narrow(width, RADIUS));
  const int warp = (blockIdx.x * THREADS + threadIdx.x) / WARP;
  const int strip = threadIdx.x % WARP / strips.lanes, lane = threadIdx.x % WARP % strips.lanes;
  const int col = warp % strips.across * strips.cols + (lane - halo_lanes(RADIUS)) * WIDTH;
  const int top = (warp / strips.across * strips.in_warp + strip) * STRIP_ROWS;
  const bool writes = strip < strips.in_warp && lane >= halo_lanes(RADIUS) && lane < strips.lanes - halo_lanes(RADIUS);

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
  const Strips strips(width, RADIUS, is_narrow(width, RADIUS));
  const int blocks = pieces(strips.across * pieces(height, strips.in_warp * STRIP_ROWS), THREADS / WARP);
  // Narrow images go a pixel at a time, so that the kernel for packs has its strips' shape as constants.
  with_pack_width<WIDTH>(strips.in_warp > 1 ? 1 : width,
                         [&](auto n) { blur<RADIUS, n><<<blocks, THREADS>>>(in, out, height, width); });
}

extern "C" void solve(const float* in, float* out, int height, int width, int radius) {
  launch(in, out, height, width, radius);
}
