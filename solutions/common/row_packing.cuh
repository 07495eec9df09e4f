/// @file
/// How a team of threads covers a row with wide loads, even one that does not start on a pack.
///
/// Such a row is ragged. Packs cover its aligned middle, and the team's first lanes each take one element from either
/// end. Loading it all an element at a time would take several times the instructions, and split every line in two.
#pragma once

#include "team.cuh"

constexpr int RAGGED_LANES = 8;  // at least, in the team of a ragged row: one for each element of a pack
constexpr int SINGLES_HELD = 4;  // elements for each thread, in a row too short for packs

template <int WIDTH_, bool RAGGED_>
struct Packing {
  static constexpr int WIDTH = WIDTH_;
  static constexpr bool RAGGED = RAGGED_;
  static_assert(WIDTH <= RAGGED_LANES);

  /// The elements for each thread, if `wanted` suits whole packs.
  __host__ __device__ static constexpr int share(int wanted) { return WIDTH == 1 ? SINGLES_HELD : wanted; }

  static TeamLaunch teams(int rows, int cols, int wanted) {
    return team_for_each_row(rows, RAGGED ? std::max(cols, RAGGED_LANES * wanted) : cols, share(wanted));
  }
};

/// The columns of a row that packs cover.
struct Middle {
  int begin, end;
};

/// For the row that starts at element `start` of its array. The more lanes a team has for the elements before the
/// middle, the better that is aligned, up to a line of the cache.
template <class P>
__device__ Middle middle_of(int start, int cols) {
  if constexpr (!P::RAGGED) return {0, cols};
  const int begin = min(-start & (min(blockDim.x, WARP) - 1), cols);
  return {begin, cols - (cols - begin) % P::WIDTH};
}

/// Calls `launch` with the Packing for rows of `cols` elements, which are ragged unless a pack divides `unit`.
template <class T, class Launch>
void with_packing(int cols, int unit, Launch launch) {
  constexpr int N = FULL_PACK<T>;
  if (unit % N == 0) return launch(Packing<N, false>{});
  if (cols > RAGGED_LANES * N) return launch(Packing<N, true>{});
  launch(Packing<1, false>{});
}
