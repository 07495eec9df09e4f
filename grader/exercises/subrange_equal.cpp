#include <pmpp/exercise.h>

#include <algorithm>

#include "common/rules.h"

using namespace pmpp;

namespace {

/// Range r has its own slot of `length` values, unless it overlaps. No two slots are alike, short of luck, except in
/// `morse`.
Fill some_values(Trial& t, Index length) {
  if (t.has("zeros")) return {};
  // The Thue-Morse sequence and its complement, by turns. They collide under polynomial hashes that wrap around.
  if (t.has("morse")) return [=](Random&, Index i) { return (__builtin_popcountll(i % length) + i / length) % 2; };
  // Slot r differs from a constant in position r alone: all have the same sum, and look alike as floats.
  if (t.has("near")) {
    const Index base = t.has("bits") ? 0 : t.random().integer(1 << 22, 1 << 23) * 128;
    const Index change = t.has("sign") ? -(Index{1} << 31) : 1;
    return [=](Random&, Index i) { return static_cast<double>(base + (i % length == i / length ? change : 0)); };
  }
  return t.has("bits") ? whole(0, 1) : whole(INT32_MIN, INT32_MAX);
}

bool any_equal(const Array<int>& values, const Array<Index>& starts, const Array<Index>& stops) {
  const auto less = [&](int a, int b) {
    return std::lexicographical_compare(values.data + starts[a], values.data + stops[a], values.data + starts[b],
                                        values.data + stops[b]);
  };
  std::vector<int> order(starts.size);
  for (int range = 0; range < starts.size; ++range) order[range] = range;
  std::sort(order.begin(), order.end(), less);
  return std::adjacent_find(order.begin(), order.end(), [&](int a, int b) { return !less(a, b); }) != order.end();
}

void trial(Trial& t) {
  const int ranges = t.size("ranges"), last = ranges - 1;
  const Index length = t.size("length");
  const Index step = t.has("overlap") ? 1 : length;
  const auto values = t.input<int>("values", {last * step + length}, some_values(t, length));
  const auto starts = t.input<Index>("starts", {ranges});
  const auto stops = t.input<Index>("stops", {ranges});
  for (int range = 0; range < ranges; ++range) {
    starts[range] = (t.has("backwards") ? last - range : range) * step;
    stops[range] = starts[range] + (t.has("ragged") ? t.random().integer(length / 2, length) : length);
    if (t.has("growing")) stops[range] = starts[range] + range;
  }
  // The last range is made to equal another: by a copy, by lying in the same place, or by both being empty.
  const Index other = t.has("neighbor") ? last - 1 : t.random().integer(0, last / 2);
  if (t.has("empties")) stops[other] = starts[other];
  if (t.has("same")) starts[last] = starts[other];
  if (t.has("copy")) std::copy(values.data + starts[other], values.data + stops[other], values.data + starts[last]);
  if (t.has("copy") || t.has("same") || t.has("empties")) stops[last] = starts[last] + stops[other] - starts[other];
  // A goal's case has such a twin, so that neither its shape nor a look at the last range gives the answer.
  if (t.has("anywhere")) {
    const Index place = t.random().integer(other + 1, last);
    std::swap(starts[place], starts[last]);
    std::swap(stops[place], stops[last]);
  }

  const auto answer = t.output<bool>("any_equal", {1});
  t.solve(values, starts, stops, answer, ranges);
  t.expect(answer, [&](Index) { return exactly(any_equal(values, starts, stops)); });
}

std::string broken_rule(const Trial& t) {
  const Index ranges = t.size("ranges"), length = t.size("length");
  const bool twins = t.has("copy") || t.has("same") || t.has("empties") || t.has("neighbor") || t.has("anywhere");
  return first_broken(
      {must(t.has("overlap") || ranges * length <= 100'663'296,
            "without overlap, ranges × length is at most 100,663,296"),
       must(!t.has("growing") || ranges <= length + 1, "with growing, ranges is at most length + 1"),
       must(!twins || ranges >= 2, "with copy, same, empties, neighbor or anywhere, ranges is at least 2"),
       must(!t.has("sign") || t.has("near"), "sign needs near"), at_most_one(t, {"zeros", "morse", "near"}),
       at_most_one(t, {"zeros", "morse", "bits"}), at_most_one(t, {"ragged", "growing"}),
       at_most_one(t, {"copy", "same", "empties"}), at_most_one(t, {"copy", "overlap"})});
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "12-ragged",
      .position = 3,
      .summary = "whether any two ranges hold the same sequence",
      .parameters = "const int* values, const int64_t* starts, const int64_t* stops, bool* any_equal, int ranges",
      .cases = {.required = {"ranges=1,length=3", "ranges=2,length=3,copy", "ranges=2,length=3",
                             "ranges=3,length=1,bits", "ranges=5,length=4,empties", "ranges=7,length=6,zeros,growing",
                             "ranges=7,length=6,overlap,same", "ranges=9,length=8,zeros,overlap",
                             "ranges=33,length=9,ragged,backwards,copy", "ranges=34,length=33,near",
                             "ranges=34,length=33,near,sign", "ranges=131,length=130,near,bits",
                             "ranges=131,length=130,near,bits,copy", "ranges=2,length=4096,morse",
                             "ranges=3,length=4096,morse", "ranges=257,length=80,bits,overlap",
                             "ranges=1025,length=12,ragged,backwards", "ranges=1025,length=12,ragged,copy",
                             "ranges=1025,length=12,copy,neighbor"},
                .large = {"ranges=70001,length=4,copy", "ranges=16384,length=64,ragged", "ranges=32771,length=32",
                          "ranges=16384,length=64,ragged,copy,anywhere", "ranges=32771,length=32,copy,anywhere",
                          "ranges=500009,length=4,overlap"},
                .gpu = {"ranges=1048576,length=96,bits", "ranges=1048576,length=64,ragged,copy",
                        "ranges=1048576,length=64,ragged,copy,anywhere"},
                .benchmark = {"ranges=1048576,length=64,ragged"},
                .repeating = {"ranges"}},
      .goals = {{Measure::Parallel, 50000, "ranges=32771,length=32"},
                {Measure::OwnKernels, 0, "ranges=32771,length=32"},
                {Measure::WorkEfficient, 700, "ranges=32771,length=32"},
                {Measure::Pace, 570, "ranges=16384,length=64,ragged", "ranges=1048576,length=64,ragged"}},
      .trial = trial,
      .reads_every_input = false,
      .limits = {{"ranges", 1, 1'048'576}, {"length", 1, 4096}},
      .broken_rule = broken_rule,
  };
}
