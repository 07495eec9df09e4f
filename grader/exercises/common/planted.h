/// @file
/// Sparse inputs. A long float sum is allowed more rounding error than one of its terms is worth, so it can hide a lost
/// or doubled element. A sum in which few terms count cannot.
#pragma once

#include <pmpp/exercise.h>

namespace pmpp {

/// Picks about `count` of `length` positions, the first and the last always among them.
inline bool is_planted(Random& random, Index position, Index length, double count) {
  return position == 0 || position == length - 1 || random.chance(count / static_cast<double>(length));
}

}  // namespace pmpp
