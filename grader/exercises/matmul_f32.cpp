#include <pmpp/exercise.h>

#include "common/matrix_product.h"
#include "common/rules.h"

using namespace pmpp;

namespace {

/// A whole number that is -1, 0 or 1, or else as wide as k of them can be while every sum stays exact in float.
double whole_number(Random& random, bool wide, Index k) {
  const Index largest = wide ? (Index{1} << 24) / (k + 1) : 1;
  return double(random.integer(-largest, largest));
}

void trial(Trial& t) {
  const int m = t.size("m"), n = t.size("n"), k = t.size("k");
  const bool exact = t.has("whole");
  Fill fill_a = uniform(t.has("signed") ? -1 : 0, 1), fill_b = fill_a;
  if (exact) {
    // Each product has one wide factor, from a and b in turn, which half and tf32 cannot hold even at k = 4096.
    fill_a = [=](Random& random, Index i) { return whole_number(random, i % k % 2 == 0, k); };
    fill_b = [=](Random& random, Index i) { return whole_number(random, i / n % 2 == 1, k); };
  }
  const auto a = t.input<float>("a", {m, k}, fill_a);
  const auto b = t.input<float>("b", {k, n}, fill_b);
  const auto c = t.output<float>("c", {m, n});
  t.solve(a, b, c, m, n, k);

  const Matrix left = row_major(a.data, m, k), right = row_major(b.data, k, n);
  const auto values = product(t, left, right);
  const auto rows = row_lengths(t, left), cols = row_lengths(t, transposed(right));
  // No order of additions rounds a term more than k times.
  const double share = exact ? 0 : (k + 16) * FLOAT_ROUNDING;
  t.expect(c, [&](Index i) { return Expected{values[i], share * rows[i / n] * cols[i % n]}; });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "03-tiling",
      .position = 2,
      .summary = "multiply two matrices of any size",
      .parameters = "const float* a, const float* b, float* c, int m, int n, int k",
      .cases = {.required = {"m=1,n=1,k=1", "m=4,n=4,k=4", "m=3,n=5,k=7", "m=1,n=1,k=1025,whole", "m=67,n=35,k=1",
                             "m=2,n=1025,k=3,signed", "m=17,n=33,k=65,signed", "m=64,n=64,k=64",
                             "m=131,n=37,k=50,whole", "m=129,n=133,k=67,signed"},
                .large = {"m=65539,n=3,k=2,signed", "m=48,n=40,k=4095,whole", "m=1021,n=1031,k=5,signed",
                          "m=256,n=256,k=256", "m=260,n=388,k=132,whole", "m=508,n=500,k=20,whole",
                          "m=509,n=501,k=21,signed"},
                .gpu = {"m=3,n=65539,k=17,signed", "m=2045,n=2043,k=131,whole", "m=2053,n=2063,k=1031,signed",
                        "m=4096,n=4096,k=4096,whole"},
                .benchmark = {"m=1024,n=1024,k=1024", "m=2048,n=2048,k=2048", "m=4096,n=4096,k=4096"},
                .repeating = {"m", "n", "k"}},
      .goals = {{Measure::Parallel, 60000, "m=256,n=256,k=256"},
                {Measure::OwnKernels, 0, "m=256,n=256,k=256"},
                {Measure::Reuse, 700, "m=256,n=256,k=256"},
                {Measure::ConflictFree, 2.5, "m=256,n=256,k=256"},
                {Measure::Pace, 39000, "m=256,n=256,k=256", "m=4096,n=4096,k=4096"}},
      .trial = trial,
      .operations = [](const Trial& t) { return 2.0 * t.size("m") * t.size("n") * t.size("k"); },
      .limits = {{"m", 1, 131'072},
                 {"n", 1, 131'072},
                 {"k", 1, 4096},
                 {"m*k", 1, 16'777'216},
                 {"k*n", 1, 16'777'216},
                 {"m*n", 1, 16'777'216}},
      .broken_rule = [](const Trial& t) { return at_most_one(t, {"whole", "signed"}); },
  };
}
