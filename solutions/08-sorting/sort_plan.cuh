// The host's side of a radix sort: the scratch memory that its passes share, and the count that comes before them.
#pragma once

#include <algorithm>

#include "../common/launch_sizes.cuh"
#include "sort_tile.cuh"

namespace radix {

/// Large tiles are faster, if they fit and there are enough for most multiprocessors.
inline bool suits(int n, int tile, int shared_bytes) {
  return 2 * pieces(n, tile) > gpu_attribute(cudaDevAttrMultiProcessorCount) && fits_shared(shared_bytes);
}

class Plan {
 public:
  const int tiles;

  /// Launches `count`, which is one kind of count_digits.
  template <class Kernel>
  Plan(Kernel count, const unsigned* keys, int n, int tile) : tiles(pieces(n, tile)), n_(n) {
    const int board_words = tiles * DIGITS;
    cudaMallocAsync(&board_, board_words * sizeof(unsigned), 0);
    cudaMallocAsync(&tallies_, sizeof(Tallies), 0);
    cudaMemsetAsync(tallies_, 0, sizeof(Tallies));

    const int blocks = std::min(pieces(n, 4 * COUNT_THREADS), gpu_attribute(cudaDevAttrMultiProcessorCount));
    allow_shared_bytes(count, COUNT_SHARED_BYTES);
    count<<<blocks, COUNT_THREADS, COUNT_SHARED_BYTES>>>(keys, n, tallies_->totals, board_, board_words);
  }

  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  ~Plan() {
    cudaFreeAsync(board_, 0);
    cudaFreeAsync(tallies_, 0);
  }

  Job job(int pass) const { return {n_, tallies_->totals + pass * DIGITS, board_, tallies_->next_tile + pass}; }

 private:
  /// What must start as zeros.
  struct Tallies {
    unsigned totals[PASSES * DIGITS];
    int next_tile[PASSES];
  };

  int n_;
  unsigned* board_ = nullptr;
  Tallies* tallies_ = nullptr;
};

}  // namespace radix
