// matmul_f32, tuned. Each quarter of a multiprocessor starts one instruction a cycle, and every one of them could be a
// multiply-add. So the limit is the share of instructions that are anything else, and of cycles spent waiting.
//
// Each thread keeps 16 x 8 sums in registers and adds an outer product to them at each step along k: six loads for 128
// multiply-adds. Nothing is used straight after it is loaded: the next slab travels to shared memory
// (matmul_f32_slabs.cuh), and the next step's operands to registers, while this step is multiplied.
//
// A thin c takes thin tiles. Where c has too few tiles to fill the GPU, k is split among several blocks for each.
#include <cuda_runtime.h>

#include <algorithm>

#include "../common/launch_sizes.cuh"
#include "matmul_f32_parts.cuh"
#include "matmul_f32_slabs.cuh"

using Large = Tiling<128, 128, 8, 16, 8, 2>;
using Small = Tiling<64, 128, 16, 8, 8, 3>;
using Tall = Tiling<128, 32, 16, 8, 4, 4>;
using Wide = Tiling<32, 128, 16, 8, 4, 4>;
using Flat = Tiling<16, 64, 16, 4, 4, 10>;

// The largest tile has no register to spare for splitting k.
template <class T>
constexpr bool SPLITS = T::ROWS * T::COLS < 128;

// Reads a thread's operands for one step: quads that alternate with those of LANES - 1 other lanes.
template <int LANES, int COUNT>
__device__ void read_quads(float (&to)[COUNT], const float* first) {
#pragma unroll
  for (int i = 0; i < COUNT; i += QUAD) {
    const float4 quad = *reinterpret_cast<const float4*>(first + i * LANES);
    to[i] = quad.x, to[i + 1] = quad.y, to[i + 2] = quad.z, to[i + 3] = quad.w;
  }
}

// Going to and fro, each multiply-add shares an operand with the one before, and need not read its register again.
template <int ROWS, int COLS>
__device__ void add_outer_product(float (&sums)[ROWS][COLS], const float (&a)[ROWS], const float (&b)[COLS]) {
#pragma unroll
  for (int i = 0; i < ROWS; ++i)
#pragma unroll
    for (int step = 0; step < COLS; ++step) {
      const int j = i % 2 ? COLS - 1 - step : step;
      sums[i][j] += a[i] * b[j];
    }
}

template <class T, bool ALIGNED>
__device__ void store_sums(const float (&sums)[T::ROWS][T::COLS], float* c, int m, int n, int top, int left) {
#pragma unroll
  for (int i = 0; i < T::ROWS; ++i)
#pragma unroll
    for (int j = 0; j < T::COLS; j += QUAD) {
      const int row = top + i / QUAD * QUAD * LANES_DOWN + i % QUAD, col = left + j * LANES_ACROSS;
      if (row >= m) continue;
      const float* quad = &sums[i][j];
      if constexpr (ALIGNED) {
        // A 16-byte store needs four neighbouring registers. Adding zero makes copies for it, which leaves the compiler
        // free to keep each sum in another register bank than its operands.
        const float4 copies = {quad[0] + 0.0f, quad[1] + 0.0f, quad[2] + 0.0f, quad[3] + 0.0f};
        if (col < n) *reinterpret_cast<float4*>(&c[row * n + col]) = copies;
      } else {
#pragma unroll
        for (int x = 0; x < QUAD; ++x)
          if (col + x * LANES_ACROSS < n) c[row * n + col + x * LANES_ACROSS] = quad[x];
      }
    }
}

template <class T, bool ALIGNED>
__global__ void __launch_bounds__(T::THREADS, T::BLOCKS)
    multiply(const float* a, const float* b, float* c, int m, int n, int k, int part_depth) {
  extern __shared__ float4 memory[];
  Slab<T>* now = reinterpret_cast<Slab<T>*>(memory);
  Slab<T>* next = now + 1;
  const int top = blockIdx.y * T::M, left = blockIdx.x * T::N;
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  // Lanes go in pairs down the tile, so that any four neighbours want only two quads of a and two of b.
  const int y = warp / (T::N / T::WARP_N) * T::WARP_M + lane / 2 % LANES_DOWN * QUAD;
  const int x = warp % (T::N / T::WARP_N) * T::WARP_N + (lane / (2 * LANES_DOWN) * 2 + lane % 2) * QUAD;

  // Each layer of the grid takes one part of k, and has a c of its own.
  const int part = SPLITS<T> ? blockIdx.z : 0;
  const int first = part * part_depth, depth = SPLITS<T> ? min(part_depth, k - first) : k;
  Loader<T, ALIGNED> loader(a + first, b + first * n, m, n, k, depth, top, left);
  loader.start(*now);
  loader.finish(*now);
  __syncthreads();  // A thread reads operands that others loaded.

  float sums[T::ROWS][T::COLS] = {}, from_a[2][T::ROWS], from_b[2][T::COLS];
  const auto read_operands = [&](int step) {
    read_quads<LANES_DOWN>(from_a[step % 2], &now->a[step][y]);
    read_quads<LANES_ACROSS>(from_b[step % 2], &now->b[step][x]);
  };
  read_operands(0);
  for (int start = 0; start < depth; start += T::K) {
    loader.start(*next);
#pragma unroll
    for (int step = 0; step < T::K; ++step) {
      if (step == T::K - 1) {
        loader.finish(*next);
        __syncthreads();  // The next slab is complete, and this one may be overwritten: its last operands are read.
        Slab<T>* const used = now;
        now = next, next = used;
      }
      read_operands((step + 1) % T::K);
      add_outer_product(sums, from_a[step % 2], from_b[step % 2]);
    }
  }
  store_sums<T, ALIGNED>(sums, c + part * m * n, m, n, top + y, left + first_column<ALIGNED>(x));
}

bool is_aligned(int n, int k) { return n % QUAD == 0 && k % QUAD == 0; }

template <class T>
void launch(const float* a, const float* b, float* c, int m, int n, int k, int part_depth) {
  const int parts = pieces(k, part_depth);
  float* partial = c;
  if (parts > 1) cudaMallocAsync(&partial, sizeof(float) * parts * m * n, nullptr);
  const auto kernel = is_aligned(n, k) ? multiply<T, true> : multiply<T, false>;
  const dim3 grid(pieces(n, T::N), pieces(m, T::M), parts);
  kernel<<<grid, T::THREADS, 2 * sizeof(Slab<T>)>>>(a, b, partial, m, n, k, part_depth);
  if (parts == 1) return;
  add_parts(partial, c, m * n, parts);
  cudaFreeAsync(partial, nullptr);
}

// What things cost on an H100, in multiply-adds of one multiprocessor with the large tile.
constexpr double WAIT_PER_STEP = 3200;  // for each round of blocks
constexpr int STEPS_PER_TILE = 8;       // to start it and to store it
constexpr double SECOND_LAUNCH = 6e5, PER_PARTIAL_SUM = 68;

struct Choice {
  double cost;
  int part_depth;
  decltype(&launch<Large>) run;

  bool operator<(const Choice& other) const { return cost < other.cost; }
};

// Estimates the time of the busiest multiprocessor for several splits of k, and gives the best.
template <class T>
Choice consider(double per_product, int m, int n, int k, int multiprocessors) {
  const int tiles = pieces(m, T::M) * pieces(n, T::N);
  const auto split_in = [&](int most_parts) {
    const int depth = pieces(pieces(k, most_parts), T::K) * T::K, parts = pieces(k, depth);
    const int blocks = pieces(tiles * parts, multiprocessors);
    const double step = per_product * T::M * T::N * blocks + WAIT_PER_STEP * pieces(blocks, T::BLOCKS);
    const double adding = parts > 1 ? SECOND_LAUNCH + PER_PARTIAL_SUM * parts * m * n / multiprocessors : 0;
    return Choice{step * (depth + STEPS_PER_TILE) + adding, depth, launch<T>};
  };
  Choice best = split_in(1);
  for (const int blocks_each : {1, 2, 3, 4, 6, 8, 12}) {
    const int parts = multiprocessors * blocks_each / tiles;
    if (SPLITS<T> && parts > 1) best = std::min(best, split_in(parts));
  }
  return best;
}

extern "C" void solve(const float* a, const float* b, float* c, int m, int n, int k) {
  const int multiprocessors = gpu_attribute(cudaDevAttrMultiProcessorCount);
  // Smaller tiles spend more instructions on loads, and the large one suffers most from loading floats singly.
  const Choice best =
      std::min({consider<Large>(is_aligned(n, k) ? 1 : 1.15, m, n, k, multiprocessors),
                consider<Small>(1.02, m, n, k, multiprocessors), consider<Tall>(1.22, m, n, k, multiprocessors),
                consider<Wide>(1.22, m, n, k, multiprocessors), consider<Flat>(1.85, m, n, k, multiprocessors)});
  best.run(a, b, c, m, n, k, best.part_depth);
}
