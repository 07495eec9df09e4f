// sort, tuned. A radix sort is limited by its trips through memory, provided that ranking the keys keeps up.
//
// This one reads the keys five times and writes them four. One kernel counts all four digits (sort_digits.cuh). Each
// pass is then a single kernel (sort_pass.cuh), whose tiles learn their places by looking back at earlier tiles
// (sort_look_back.cuh): the design known as Onesweep. Tiles are large, so that they leave in long runs. A warp ranks
// its keys by atomics when their digits vary and by matching when they repeat (sort_place.cuh), so neither is slow.
#include <cuda_runtime.h>

#include <algorithm>

#include "../common/launch_sizes.cuh"
#include "sort_pass.cuh"

using Large = radix::Tiling<384, 48, 2>;
using Small = radix::Tiling<512, 8, 2>;

// What must start as zeros.
struct Tallies {
  unsigned totals[radix::PASSES * radix::DIGITS];
  int next_tile[radix::PASSES];
};

template <class T, int PASS>
void launch_pass(const unsigned* from, unsigned* to, int n, Tallies* tallies, unsigned* board) {
  const radix::Job job = {from, to, n, tallies->totals + PASS * radix::DIGITS, board, tallies->next_tile + PASS};
  allow_shared_bytes(radix::move_keys<T, PASS>, sizeof(radix::Shared<T>));
  radix::move_keys<T, PASS><<<pieces(n, T::TILE), T::THREADS, sizeof(radix::Shared<T>)>>>(job);
}

template <class T>
void sort(const unsigned* x, unsigned* y, int n) {
  const int board_words = pieces(n, T::TILE) * radix::DIGITS;
  unsigned *spare, *board;
  Tallies* tallies;
  cudaMallocAsync(&spare, n * sizeof(unsigned), 0);
  cudaMallocAsync(&board, board_words * sizeof(unsigned), 0);
  cudaMallocAsync(&tallies, sizeof(Tallies), 0);
  cudaMemsetAsync(tallies, 0, sizeof(Tallies));

  const int blocks = std::min(pieces(n, 4 * radix::COUNT_THREADS), gpu_attribute(cudaDevAttrMultiProcessorCount));
  allow_shared_bytes(radix::count_digits, radix::COUNT_SHARED_BYTES);
  radix::count_digits<<<blocks, radix::COUNT_THREADS, radix::COUNT_SHARED_BYTES>>>(x, n, tallies->totals, board,
                                                                                   board_words);
  launch_pass<T, 0>(x, spare, n, tallies, board);
  launch_pass<T, 1>(spare, y, n, tallies, board);
  launch_pass<T, 2>(y, spare, n, tallies, board);
  launch_pass<T, 3>(spare, y, n, tallies, board);

  cudaFreeAsync(spare, 0);
  cudaFreeAsync(board, 0);
  cudaFreeAsync(tallies, 0);
}

extern "C" void solve(const float* x, float* y, int n) {
  // Large tiles are faster once there are enough for most multiprocessors.
  const bool enough = 2 * pieces(n, Large::TILE) > gpu_attribute(cudaDevAttrMultiProcessorCount);
  const bool fits = sizeof(radix::Shared<Large>) <= gpu_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  (enough && fits ? sort<Large> : sort<Small>)(reinterpret_cast<const unsigned*>(x), reinterpret_cast<unsigned*>(y), n);
}
