// How a float matrix product is cut into tiles, and how its operands reach shared memory.
#pragma once

#include "../common/tile_copy.cuh"

constexpr int QUAD = 4;  // floats in 16 bytes
constexpr int LANES_DOWN = 4, LANES_ACROSS = 8;
static_assert(LANES_DOWN * LANES_ACROSS == 32);

/// A block computes M x N of c, in slabs that reach K along k. A thread computes ROWS x COLS, as squares of 4 x 4 that
/// alternate with those of the other lanes, so that a warp's loads from shared memory are contiguous. Its registers are
/// held to what lets BLOCKS blocks share a multiprocessor.
template <int M_, int N_, int K_, int ROWS_, int COLS_, int BLOCKS_>
struct Tiling {
  static constexpr int M = M_, N = N_, K = K_, ROWS = ROWS_, COLS = COLS_, BLOCKS = BLOCKS_;
  static constexpr int WARP_M = LANES_DOWN * ROWS, WARP_N = LANES_ACROSS * COLS;
  static constexpr int THREADS = M / ROWS * (N / COLS);
  static_assert(M % WARP_M == 0 && N % WARP_N == 0 && ROWS % QUAD == 0 && COLS % QUAD == 0 && K % QUAD == 0);
};

/// The first column of the quad that a slab holds at x. Where rows are not aligned, floats move one at a time, so a
/// quad is made of every eighth column, and neighbouring lanes still touch neighbouring floats.
template <bool ALIGNED>
__device__ int first_column(int x) {
  constexpr int SPAN = LANES_ACROSS * QUAD;
  return ALIGNED ? x : x / SPAN * SPAN + x % SPAN / QUAD;
}

template <class T>
struct alignas(16) Slab {
  float a[T::K][T::M + QUAD];  // transposed, so that a thread's rows are neighbours; padded against bank conflicts
  float b[T::K][T::N];
};

/// One thread's part in bringing slab after slab to shared memory. ALIGNED says that every row starts on a 16-byte
/// boundary. Beyond the end of k it gives zeros. What it gives beyond m and n spoils only sums that are never stored.
template <class T, bool ALIGNED>
struct Loader {
  // All the threads together cover this many rows with one quad each.
  static constexpr int A_STEP = T::THREADS * QUAD / T::K, B_STEP = T::THREADS * QUAD / T::N;
  static constexpr int A_QUADS = T::M / A_STEP, B_QUADS = T::K / B_STEP;
  static_assert(A_QUADS * T::THREADS * QUAD == T::M * T::K && B_QUADS * T::THREADS * QUAD == T::K * T::N);

  const int a_row = threadIdx.x * QUAD / T::K, a_col = threadIdx.x * QUAD % T::K;
  const int b_row = threadIdx.x * QUAD / T::N, b_col = threadIdx.x * QUAD % T::N;
  const float* a_from[A_QUADS];
  const float* b_from;
  int n, cols_left, k_left;
  alignas(16) float held[A_QUADS][QUAD];  // the next slab of a, which passes through registers to be transposed

  /// It brings the first `depth` columns of a and rows of b.
  __device__ Loader(const float* a, const float* b, int m, int n, int k, int depth, int top, int left)
      : n(n), k_left(depth) {
#pragma unroll
    for (int i = 0; i < A_QUADS; ++i) a_from[i] = a + min(top + a_row + i * A_STEP, m - 1) * k + a_col;
    const int col = min(left + first_column<ALIGNED>(b_col), n - (ALIGNED ? QUAD : 1));
    b_from = b + b_row * n + col;
    cols_left = n - left - first_column<ALIGNED>(b_col);
    fetch_a();
  }

  __device__ void fetch_a() {
#pragma unroll
    for (int i = 0; i < A_QUADS; ++i) {
      if constexpr (ALIGNED) {
        const float4* quad = reinterpret_cast<const float4*>(a_from[i]);
        *reinterpret_cast<float4*>(held[i]) = a_col < k_left ? __ldg(quad) : float4{};
      } else {
#pragma unroll
        for (int j = 0; j < QUAD; ++j) held[i][j] = a_col + j < k_left ? a_from[i][j] : 0.0f;
      }
      a_from[i] += T::K;
    }
  }

  /// Starts to fill a slab, which no one may still be reading.
  __device__ void start(Slab<T>& slab) {
#pragma unroll
    for (int i = 0; i < B_QUADS; ++i, b_from += B_STEP * n) {
      const int row = b_row + i * B_STEP;
      if constexpr (ALIGNED) {
        // Most of a narrow tile may lie beyond n, and its lanes would all queue for one quad.
        start_copy<16>(&slab.b[row][b_col], b_from, row < k_left && (T::N > 64 || cols_left > 0));
      } else {
#pragma unroll
        for (int j = 0; j < QUAD; ++j)
          start_copy<4>(&slab.b[row][b_col + j], b_from + j * LANES_ACROSS,
                        row < k_left && j * LANES_ACROSS < cols_left);
      }
    }
    close_copy_group();
    k_left -= T::K;
  }

  /// Completes this thread's part of it. The registers that this frees are at once put to fetching the next.
  __device__ void finish(Slab<T>& slab) {
#pragma unroll
    for (int i = 0; i < A_QUADS; ++i)
#pragma unroll
      for (int j = 0; j < QUAD; ++j) slab.a[a_col + j][a_row + i * A_STEP] = held[i][j];
    fetch_a();
    wait_for_copy_groups<0>();
  }
};
