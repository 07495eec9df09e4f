#include <pmpp/exercise.h>

#include <algorithm>

#include "common/rules.h"

using namespace pmpp;

namespace {

constexpr Index LARGEST_KEY = 0xffffffff;

/// Keys that tie in some bytes and differ in others. They include 0, the largest, and both sides of the sign bit.
double awkward_key(Random& random, Index) {
  constexpr Index BYTES[] = {0x00, 0x7f, 0x80, 0xfe, 0xff};
  if (random.chance(0.1)) return random.chance(0.5) ? 0 : LARGEST_KEY;
  Index key = 0;
  for (int byte = 0; byte < 4; ++byte) key = key << 8 | BYTES[random.integer(0, 4)];
  return static_cast<double>(key);
}

Fill some_keys(Trial& t, Index n) {
  if (t.has("awkward")) return awkward_key;
  if (t.has("ties")) return whole(0, 4);
  if (t.has("equal")) return [key = t.random().integer(0, LARGEST_KEY)](Random&, Index) { return key; };
  if (t.has("descending")) return [=](Random&, Index i) { return (n - i) / 2; };
  return whole(0, LARGEST_KEY);
}

/// Each key above its position, in ascending order. A GPU's cases share the top bytes among the cores.
std::vector<std::uint64_t> stable_order(Trial& t, const Array<unsigned>& keys) {
  std::vector<Index> starts(257);
  for (Index i = 0; i < keys.size; ++i) ++starts[(keys[i] >> 24) + 1];
  for (int top = 0; top < 256; ++top) starts[top + 1] += starts[top];
  std::vector<Index> next = starts;
  std::vector<std::uint64_t> order(keys.size);
  for (Index i = 0; i < keys.size; ++i) order[next[keys[i] >> 24]++] = std::uint64_t{keys[i]} << 32 | i;
  t.parallel(256, [&](Index top) { std::sort(order.begin() + starts[top], order.begin() + starts[top + 1]); });
  return order;
}

void trial(Trial& t) {
  const int n = t.size("n");
  const auto keys = t.input<unsigned>("keys", {n}, some_keys(t, n));
  // The values are in no order, so they cannot stand in for positions or break ties.
  const auto values = t.input<int>("values", {n}, whole(INT32_MIN, INT32_MAX));
  const auto sorted_keys = t.output<unsigned>("sorted_keys", {n});
  const auto sorted_values = t.output<int>("sorted_values", {n});
  t.solve(keys, values, sorted_keys, sorted_values, n);

  const std::vector<std::uint64_t> order = stable_order(t, keys);
  const auto source = [&](Index i) { return static_cast<std::uint32_t>(order[i]); };
  t.expect(sorted_keys, [&](Index i) { return exactly(keys[source(i)]); });
  t.expect(sorted_values, [&](Index i) { return exactly(values[source(i)]); });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "08-sorting",
      .position = 3,
      .summary = "a stable sort of keys with values",
      .parameters = "const unsigned* keys, const int* values, unsigned* sorted_keys, int* sorted_values, int n",
      .cases = {.required = {"n=1", "n=2,descending", "n=7,ties", "n=33", "n=101,awkward", "n=130,equal",
                             "n=257,descending", "n=1024", "n=1025,ties", "n=2053,awkward"},
                // In the second, one digit comes up more often than 16 bits can count.
                .large = {"n=16411,awkward", "n=66001,equal", "n=262147"},
                .gpu = {"n=16777259,awkward", "n=67108864"},
                .benchmark = {"n=1048576", "n=33554432"},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 150000, "n=262147"},
                {Measure::OwnKernels, 0, "n=262147"},
                {Measure::Coalesced, 3.5, "n=262147"},
                {Measure::WorkEfficient, 1800, "n=262147"},
                {Measure::Pace, 4200, "n=262147", "n=33554432"}},
      .trial = trial,
      .limits = {{"n", 1, 67'108'864}},
      .broken_rule = [](const Trial& t) { return at_most_one(t, {"awkward", "ties", "equal", "descending"}); },
  };
}
