/// @file
/// Keys, and their true order, for the exercises that merge and sort.
#pragma once

#include <pmpp/exercise.h>

#include <algorithm>
#include <limits>

namespace pmpp {

/// Keys that break a careless comparison or a careless padding value: infinities, both zeros, the ends of float's
/// range, duplicates, and neighbours that differ in their last bit only.
inline Fill awkward_keys() {
  return [](Random& random, Index) {
    using Limits = std::numeric_limits<float>;
    constexpr double EXTREMES[] = {0, Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity()};
    const double sign = random.chance(0.5) ? 1 : -1;
    switch (random.integer(0, 3)) {
      case 0: return sign * EXTREMES[random.integer(0, 4)];
      case 1: return sign * static_cast<double>(random.integer(1, 3));
      case 2: return sign * (1 + static_cast<double>(random.integer(0, 511)) * 0x1p-23);
      default: return sign * random.uniform(0, 1e6);
    }
  };
}

/// Sorts `count` keys in pieces, which a GPU's cases share among the cores, and merges the pieces in pairs.
inline void sort_keys(Trial& t, float* keys, Index count) {
  constexpr Index PIECES = 32;
  const auto edge = [&](Index piece) { return keys + count * piece / PIECES; };
  t.parallel(PIECES, [&](Index piece) { std::sort(edge(piece), edge(piece + 1)); });
  for (Index width = 1; width < PIECES; width *= 2) {
    t.parallel(PIECES / (2 * width), [&](Index pair) {
      const Index first = 2 * width * pair;
      std::inplace_merge(edge(first), edge(first + width), edge(first + 2 * width));
    });
  }
}

}  // namespace pmpp
