/// @file
/// The inputs, cases, goals and limits that row_max and argmax share.
#pragma once

#include <pmpp/exercise.h>

#include <limits>

#include "rules.h"

namespace pmpp {

/// Each row has its peak one column to the left of the row before, starting in the last column. With enough rows,
/// no column can be skipped.
inline Fill peak_in_every_column(Index cols) {
  return [=](Random& random, Index i) {
    const bool peak = i % cols == cols - 1 - i / cols % cols;
    return random.normal(peak ? 20 : 0);
  };
}

/// Rows that take turns to break a careless starting value, comparison or tie-break.
inline Fill awkward_rows(Index cols) {
  return [=](Random& random, Index i) -> double {
    constexpr double INFINITE = std::numeric_limits<double>::infinity();
    constexpr double LOWEST = std::numeric_limits<float>::lowest();
    const bool rare = random.chance(4.0 / static_cast<double>(cols + 8));
    switch (i / cols % 8) {
      case 0: return random.uniform(-9, -1);
      case 1: return -INFINITE;
      case 2: return rare ? 5 : random.uniform(-4, 4);             // ties, far apart
      case 3: return static_cast<double>(random.integer(-9, -1));  // ties, close together
      case 4: return rare ? LOWEST : -INFINITE;
      case 5: return 1 + static_cast<double>(random.integer(0, 511)) * 0x1p-23;  // all equal in a narrower type
      case 6: return rare ? INFINITE : random.normal();
      default: return random.uniform(-3e38, -1e38);
    }
  };
}

/// The matrix that the case's name asks for.
inline Array<float> rows_to_search(Trial& t, Index rows, Index cols) {
  if (t.has("awkward")) return t.input<float>("x", {rows, cols}, awkward_rows(cols));
  return t.input<float>("x", {rows, cols}, t.has("peaks") ? peak_in_every_column(cols) : normal());
}

/// The first column in which a row of `x` has its maximum.
inline Index first_maximum(const Array<float>& x, Index row, Index cols) {
  const float* values = &x[row * cols];
  Index best = 0;
  for (Index col = 1; col < cols; ++col) {
    if (values[col] > values[best]) best = col;
  }
  return best;
}

inline Cases maximum_cases() {
  return {.required = {"rows=1,cols=1", "rows=3,cols=7,peaks", "rows=37,cols=1,awkward", "rows=8,cols=7,awkward",
                       "rows=33,cols=33,peaks", "rows=9,cols=257", "rows=1025,cols=5", "rows=2,cols=8209,peaks",
                       "rows=130,cols=128,peaks", "rows=67,cols=300,awkward", "rows=35,cols=2051,awkward"},
          .large = {"rows=65537,cols=3", "rows=3,cols=131072,peaks", "rows=4,cols=100003,awkward",
                    "rows=1025,cols=1025,peaks", "rows=521,cols=2048"},
          .gpu = {"rows=100000,cols=1031,awkward", "rows=10240,cols=10240,peaks"},
          .benchmark = {"rows=5120,cols=2560", "rows=10240,cols=10240"},
          .repeating = {"rows"}};
}

inline std::vector<Goal> maximum_goals(double microseconds) {
  return {{Measure::Parallel, 30000, "rows=521,cols=2048"},
          {Measure::OwnKernels, 0, "rows=521,cols=2048"},
          {Measure::Coalesced, 2.5, "rows=521,cols=2048"},
          {Measure::Pace, microseconds, "rows=521,cols=2048", "rows=10240,cols=10240"}};
}

inline std::vector<Limit> maximum_limits() {
  return {{"rows", 1, 100'000}, {"cols", 1, 131'072}, {"rows*cols", 1, 104'857'600}};
}

inline std::string broken_maximum_rule(const Trial& t) { return at_most_one(t, {"awkward", "peaks"}); }

}  // namespace pmpp
