#include <pmpp/exercise.h>

#include <algorithm>
#include <numeric>

#include "common/rules.h"

using namespace pmpp;

namespace {

/// Four letters match often by chance. These also differ only in their top bit, and one would end a C string.
double letter(Random& random, Index) { return double(128 * random.integer(0, 1) + 127 * random.integer(0, 1)); }

/// Makes `b` a copy of `a`, read in a circle from `start`, in which a share `edits` of the bytes are put in, changed or
/// followed by a gap.
void copy_with_edits(Random& random, const Array<std::uint8_t>& a, const Array<std::uint8_t>& b, Index start,
                     double edits) {
  for (Index i = start, j = 0; j < b.size; ++j) {
    if (random.chance(edits))
      i += random.integer(0, 2);
    else
      b[j] = a[i++ % a.size];
  }
}

int levenshtein(const Array<std::uint8_t>& a, const Array<std::uint8_t>& b) {
  std::vector<int> above(b.size + 1), row(b.size + 1);
  std::iota(above.begin(), above.end(), 0);
  for (int i = 0; i < a.size; ++i, above.swap(row)) {
    int left = row[0] = i + 1;
    for (int j = 0; j < b.size; ++j)
      left = row[j + 1] = std::min(std::min(above[j] + (a[i] != b[j]), above[j + 1] + 1), left + 1);
  }
  return above.back();
}

void trial(Trial& t) {
  const int m = t.size("m"), n = t.size("n");
  // One number is all that shows, so the cases lead the best path through different parts of the table.
  const bool copied = t.has("same") || t.has("alike") || t.has("shifted");
  const Fill fill = copied ? whole(0, 255) : letter;
  const auto a = t.input<std::uint8_t>("a", {m}, t.has("apart") ? whole(0, 127) : fill);
  const auto b = t.input<std::uint8_t>("b", {n}, t.has("apart") ? whole(128, 255) : fill);
  if (copied) copy_with_edits(t.random(), a, b, t.has("shifted") ? m / 3 : 0, t.has("same") ? 0 : 0.1);
  const auto distance = t.output<int>("distance", {1});
  t.solve(a, b, distance, m, n);
  t.expect(distance, [&](Index) { return exactly(levenshtein(a, b)); });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string measured = "m=1024,n=1024", headline = "m=8192,n=8192";
  const CustomMeasure loads = {
      .unit = "bytes loaded from global memory for each cell",
      .explanation =
          "A cell's three neighbours should come from registers or shared memory. Only the edges of a tile "
          "need to pass through global memory.",
      .figure = [](const Counters& c) { return (c("global_load_bytes") + c("local_load_bytes")) / (1024 * 1024); },
      .line_cost = [](const Counters& c) { return c("global_load_bytes") + c("local_load_bytes"); }};
  exercise = {
      .chapter = "17-wavefronts",
      .position = 2,
      .summary = "the fewest edits that turn one string into another",
      .parameters = "const unsigned char* a, const unsigned char* b, int* distance, int m, int n",
      .cases = {.required = {"m=1,n=1,same", "m=1,n=1,apart", "m=1,n=7", "m=7,n=1", "m=6,n=9", "m=32,n=32,alike",
                             "m=33,n=65", "m=129,n=31,apart", "m=3,n=1025", "m=131,n=127", "m=257,n=257,same",
                             "m=259,n=300,alike"},
                .large = {"m=2309,n=37", "m=523,n=541,shifted", measured, "m=1031,n=1027,same"},
                .gpu = {"m=20000,n=3", "m=19997,n=20000,shifted"},
                .benchmark = {"m=2048,n=2048", headline},
                .repeating = {"m", "n"}},
      .goals = {{Measure::Parallel, 300000, measured},
                {Measure::OwnKernels, 0, measured},
                {.measure = Measure::Custom, .limit = 5, .at = measured, .name = "few loads", .custom = loads},
                {Measure::Pace, 5200, measured, headline}},
      .trial = trial,
      .operations = [](const Trial& t) { return 6.0 * t.size("m") * t.size("n"); },
      .limits = {{"m", 1, 20'000}, {"n", 1, 20'000}},
      .broken_rule = [](const Trial& t) { return at_most_one(t, {"same", "alike", "shifted", "apart"}); },
  };
}
