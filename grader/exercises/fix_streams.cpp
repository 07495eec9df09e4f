#include <pmpp/exercise.h>

#include <algorithm>
#include <cstdlib>

using namespace pmpp;

namespace {

/// Any two positions then differ by less than the largest int.
constexpr Index LIMIT = 1'000'000'000;

void trial(Trial& t) {
  const int n = t.size("n"), m = t.size("m");
  const auto points = t.pinned(t.input<int>("host_points", {n}, whole(-LIMIT, LIMIT)));
  const auto marks = t.pinned(t.input<int>("host_marks", {m}, whole(-LIMIT, LIMIT)));
  const auto gaps = t.pinned(t.output<int>("host_gaps", {n}));
  t.solve(points, marks, gaps, n, m);

  std::vector<int> sorted(marks.data, marks.data + m);
  std::ranges::sort(sorted);
  t.expect(gaps, [&](Index i) {
    const Index above = std::ranges::lower_bound(sorted, points[i]) - sorted.begin();
    const auto gap_to = [&](Index j) { return std::abs(points[i] - sorted[std::clamp<Index>(j, 0, m - 1)]); };
    return exactly(std::min(gap_to(above - 1), gap_to(above)));
  });
}

double trips(const Counters& c) {
  return (c("uploaded_bytes") + c("downloaded_bytes")) / (c("input_bytes") + c("output_bytes"));
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const CustomMeasure one_trip = {
      .unit = "bytes copied to or from the GPU for each byte of the arrays",
      .explanation = "The link to the host is the slowest part. Send each chunk once, and fetch its results once.",
      .figure = trips};
  exercise = {
      .chapter = "22-debugging",
      .position = 5,
      .summary = "repair the order of copies and kernels in three streams",
      .parameters = "const int* host_points, const int* host_marks, int* host_gaps, int n, int m",
      .cases = {.required = {"n=1,m=1", "n=2,m=5", "n=33,m=7", "n=257,m=1024", "n=4097,m=33", "n=20011,m=19"},
                .large = {"n=8192,m=512"},
                .gpu = {"n=67108859,m=1024"},
                .benchmark = {"n=4194304,m=512", "n=33554432,m=512"},
                .repeating = {"n"}},
      .goals =
          {{Measure::Parallel, 200000, "n=8192,m=512"},
           {Measure::OwnKernels, 0, "n=8192,m=512"},
           {.measure = Measure::Custom, .limit = 1.25, .at = "n=8192,m=512", .name = "one trip", .custom = one_trip},
           {Measure::Pace, 6500, "n=8192,m=512", "n=33554432,m=512"}},
      .trial = trial,
      .limits = {{"n", 1, 67'108'864}, {"m", 1, 1024}},
  };
}
