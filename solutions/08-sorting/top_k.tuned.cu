// top_k, tuned. Cut a row into groups of 32. Its k largest elements can all be found in the k groups with the largest
// maxima: each of those holds an element at least as large as anything outside them. So one pass takes the maxima, at
// the speed of memory and on the whole GPU however few the rows. Then a block selects k groups, and k of their
// elements. A very long row gets maxima of maxima. No order of the elements can make more work than that.
#include "top_k_select.cuh"

constexpr int GROUP = 32;
constexpr int LEVELS = 3;                             // enough for the longest row
constexpr int DIRECT = 4096;                          // Rows up to this length are not worth another level.
constexpr int SHORT = 64;                             // Nor are these worth a block each.
constexpr int SELECT_THREADS = MAX_K * GROUP / HELD;  // at most

constexpr int THREADS = 256;
constexpr int WIDTH = FULL_PACK<float>;
constexpr int LANES = GROUP / WIDTH;  // for each group
constexpr int BATCH = 4;              // groups that they have in flight
constexpr int BLOCK_GROUPS = THREADS / LANES * BATCH;

// Level 0 is x. Each of the others holds the maxima of the groups of the one below.
struct Level {
  const float* data;
  int cols;
};

struct Pyramid {
  Level levels[LEVELS];
  int top;
};

// Rows that are not ALIGNED to packs are read an element at a time.
template <bool ALIGNED>
__global__ void __launch_bounds__(THREADS) take_maxima(Level below, float* maxima, int groups_in_row, int groups) {
  const int lane = threadIdx.x % LANES;
  const auto group = [](int k) -> int { return blockIdx.x * BLOCK_GROUPS + (k * THREADS + threadIdx.x) / LANES; };
  Pack<float> packs[BATCH];
#pragma unroll
  for (int k = 0; k < BATCH; ++k) {
    const int row = group(k) / groups_in_row, first = group(k) % groups_in_row * GROUP;
    const int start = row * below.cols + first, size = group(k) < groups ? below.cols - first : 0;
    for (float& value : packs[k].items) value = -INFINITY;
    if constexpr (ALIGNED) {
      if (lane * WIDTH < size) packs[k] = load_streaming<WIDTH>(&below.data[start + lane * WIDTH]);
    } else {
      for (int i = 0; i < WIDTH; ++i) {
        if (i * LANES + lane < size) packs[k][i] = __ldg(&below.data[start + i * LANES + lane]);
      }
    }
  }
#pragma unroll
  for (int k = 0; k < BATCH; ++k) {
    float top = Max::identity();
    for (float value : packs[k].items) top = fmaxf(top, value);
    top = warp_reduce<Max>(top, LANES);
    if (lane == 0 && group(k) < groups) maxima[group(k)] = top;
  }
}

__global__ void __launch_bounds__(SELECT_THREADS, 2) descend(Pyramid pyramid, float* values, int* index, int k) {
  __shared__ Chosen of_level[2];

  // At the top, all are candidates. Below it, the members of the chosen groups are.
#pragma unroll 1
  for (int height = pyramid.top; height >= 0; --height) {
    const Level level = height == 0 ? pyramid.levels[0] : height == 1 ? pyramid.levels[1] : pyramid.levels[2];
    const float* const row = level.data + blockIdx.x * level.cols;
    const int* const groups = of_level[(height + 1) % 2].positions;
    const auto column = [&](int i) -> int {
      const int candidate = i * blockDim.x + threadIdx.x;
      if (height == pyramid.top) return candidate;
      return candidate / GROUP < k ? groups[candidate / GROUP] * GROUP + candidate % GROUP : level.cols;
    };
    unsigned keys[HELD];
#pragma unroll
    for (int i = 0; i < HELD; ++i)
      keys[i] = column(i) < level.cols ? __float_as_uint(__ldg(&row[column(i)])) : radix::decode(0);
    for (unsigned& key : keys) key = radix::encode(key);
    choose(keys, column, k, of_level[height % 2]);
  }

  // Only k are left, so each can count those that go before it.
  const Chosen& chosen = of_level[0];
  for (int slot = threadIdx.x; slot < k; slot += blockDim.x) {
    const unsigned key = chosen.keys[slot];
    int rank = 0;
#pragma unroll 8
    for (int other = 0; other < k; ++other) rank += chosen.keys[other] > key - (other < slot ? 1 : 0) ? 1 : 0;
    values[blockIdx.x * k + rank] = __uint_as_float(radix::decode(key));
    index[blockIdx.x * k + rank] = chosen.positions[slot];
  }
}

// In a short row, each element's thread counts those that go before it.
__global__ void __launch_bounds__(THREADS) rank_all(const float* x, float* values, int* index, int n, int cols, int k) {
  const int i = blockIdx.x * THREADS + threadIdx.x, row = i / cols, col = i % cols;
  if (i >= n) return;
  const float value = x[i];
  int rank = 0;
#pragma unroll 4
  for (int other = 0; other < cols; ++other) {
    const float rival = __ldg(&x[row * cols + other]);
    rank += rival > value || (rival == value && other < col) ? 1 : 0;
  }
  if (rank < k) values[row * k + rank] = value, index[row * k + rank] = col;
}

extern "C" void solve(const float* x, float* values, int* index, int rows, int cols, int k) {
  if (cols <= SHORT) {
    rank_all<<<pieces(rows * cols, THREADS), THREADS>>>(x, values, index, rows * cols, cols, k);
    return;
  }
  Pyramid pyramid = {{{x, cols}}, 0};
  float* scratch[LEVELS] = {};
  while (cols > std::max(DIRECT, k * GROUP)) {
    const Level below = pyramid.levels[pyramid.top++];
    cols = pieces(cols, GROUP);
    float*& maxima = scratch[pyramid.top];
    cudaMallocAsync(&maxima, rows * cols * sizeof(float), nullptr);
    const auto kernel = below.cols % WIDTH == 0 ? take_maxima<true> : take_maxima<false>;
    kernel<<<pieces(rows * cols, BLOCK_GROUPS), THREADS>>>(below, maxima, cols, rows * cols);
    pyramid.levels[pyramid.top] = {maxima, cols};
  }

  const int candidates = pyramid.top == 0 ? cols : std::max(cols, k * GROUP);
  descend<<<rows, pieces(candidates, HELD * WARP) * WARP>>>(pyramid, values, index, k);
  for (int height = 1; height <= pyramid.top; ++height) cudaFreeAsync(scratch[height], nullptr);
}
