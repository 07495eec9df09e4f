/// @file
/// Inputs and expected values for the exercises that add up rows of numbers.
#pragma once

#include <pmpp/exercise.h>

#include "rules.h"

namespace pmpp {

/// Rows of `cols` whole numbers, none negative, whose total stays below 2^24. Every partial sum is then exact in float,
/// and a lost or doubled element changes the result. Rows of over 2^22 elements are sparse, except at their ends.
inline Fill countable(Trial& t, Index cols) {
  const double density = 0x1p22 / static_cast<double>(cols);
  // An estimate from a sample of a long row either misses the outlier or scales it up.
  const Index outlier = cols > 65536 ? t.random().integer(0, cols - 1) : -1;
  return [=](Random& random, Index i) -> double {
    const Index col = i % cols;
    if (col == outlier) return 0x1p17;
    const bool present = density >= 1 || col == 0 || col == cols - 1 || random.chance(density);
    return present ? static_cast<double>(random.integer(1, 3)) : 0;
  };
}

/// Numbers that half, bf16 and tf32 all round down, and of which float adds up to 128 exactly.
inline Fill fine() {
  return [](Random& random, Index) { return static_cast<double>(random.integer(1, 7)) + 0x1p-14; };
}

/// Whether the case's sums must be exact.
inline bool is_exact(const Trial& t) { return t.has("whole") || t.has("fine"); }

/// The input that the case's name asks for: `whole`, `fine`, or else `usual`.
inline Fill terms(Trial& t, Index cols, const Fill& usual) {
  if (t.has("whole")) return countable(t, cols);
  return t.has("fine") ? fine() : usual;
}

/// Expects each element of `out` to be the sum of one row of `x`.
template <class T>
void expect_row_sums(Trial& t, const Array<float>& out, const Array<T>& x) {
  const Index cols = x.size / out.size;
  const bool exact = is_exact(t);
  t.expect(out, [&](Index row) {
    double sum = 0, magnitude = 0;
    for (Index col = 0; col < cols; ++col) {
      const double term = x[row * cols + col];
      sum += term;
      magnitude += term < 0 ? -term : term;
    }
    return exact ? exactly(sum) : float_sum(sum, magnitude, cols);
  });
}

/// `length` names the size that counts the terms of a sum, and `most_fine` is how many `fine` ones float adds exactly.
inline std::string broken_sum_rule(const Trial& t, const std::string& length, int most_fine = 128) {
  return first_broken({at_most_one(t, {"whole", "fine", "signed"}),
                       must(!t.has("fine") || t.size(length) <= most_fine,
                            "with fine, " + length + " is at most " + std::to_string(most_fine))});
}

}  // namespace pmpp
