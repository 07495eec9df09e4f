// Outputs with more than one right content. The labels of the variants are model-labelled.
#include <algorithm>

#include "base/errors.h"
#include "judge/any_order.h"
#include "report/html/page.h"
#include "tests/vocabulary/support/variants.h"

namespace pmpp::test {
namespace {

const Variant SWAPS_ROW_AND_COLUMN = {
    "swaps row and column",
    {{"[2 * place] = row", "[2 * place] = col"}, {"+ 1] = col", "+ 1] = row"}},
    R"(wrong-result: \(cells\[(\d+)\]\[0\], cells\[\1\]\[1\]\) is \(\d+, \d+\), but that is not in the answer
\d+ of the \d+ entries are wrong, and \(\d+, \d+\) is missing\. Their order is free\.)"};

const std::pair<std::string, std::string> DELIVERS_ALL = {"i < n && i < *count", "i < n"};

/// Lends the judge's functions its threads.
struct IdleTrial : TrialInputs {
  IdleTrial() : TrialInputs("", SEED, 0, 2) {}
  void call(const std::vector<Argument>&) override { FAIL("solve is called"); }
  void compare(int, const std::function<Expected(Index)>&) override { FAIL("it compares"); }
  void hear(int, const Objection&) override { FAIL("it compares"); }
  void match(const std::vector<Field>&, const std::vector<Index>&) override { FAIL("it compares"); }
  const void* written(int) override { return nullptr; }
};

std::optional<Mismatch> match_floats(const std::vector<float>& actual, const std::vector<float>& expected,
                                     const std::vector<Index>& cuts = {}) {
  const HostArray array{"out", Element::F32, Role::Output, {std::ssize(actual)}, std::ssize(actual)};
  const Field field(Array<float>(), [&](Index i) { return expected[i]; });
  IdleTrial trial;
  return match_records({{field, array, {actual.data(), [](Index) { return false; }}}}, cuts, trial);
}

}  // namespace

TEST_CASE("an objection admits every right answer, and says why another is wrong") {
  check_variants(
      "parents",
      {{"takes the least parent", {{"atomicMax(&parent[to[e]]", "atomicMin((unsigned*)&parent[to[e]]"}}},
       {"takes any neighbour",
        {{"level[from[e]] + 1 == level[to[e]]", "level[from[e]] < INT_MAX && to[e] != 0"}},
        R"(wrong-result: parent\[\d+\] is \d+, but that is on no shortest path\nIt is made from .*\n\d+ of the 100 elements are wrong\.$)"},
       {"gives the edge for its vertex",
        {{"], from[e]);", "], e + 1000000);"}},
        R"(wrong-result: parent\[(\d+)\] is \d+, but no edge leads from there to \1\n)"},
       {"leaves unwritten what any negative number would answer",
        {{"parent[v] = -1;", "if (v != 0) parent[v] = -1;"}},
        R"(unwritten-output: nothing writes parent\n)"}});
}

TEST_CASE("a free order admits any order of whole records within their groups") {
  check_variants(
      "by_row",
      {{"fills each row backwards", {{"row_start[r] + rank", "row_start[r + 1] - 1 - rank"}}},
       {"parts the values from their columns",
        {{"csr_value[place]", "csr_value[row_start[r + 1] - 1 - rank]"}},
        R"(wrong-result: \(csr_col\[(\d+)\], csr_value\[\1\]\) is \(300000000\d, .*\), but that does not belong)"},
       {"does not group",
        {{"row_start[r] + rank", "i"}},
        R"(wrong-result: .* does not belong in places \d+ to \d+\n.* is missing\. Their order is free only within each)"},
       {"takes one entry twice",
        {{"col[i]", "col[i == 1 ? 0 : i]"}, {"value[i]", "value[i == 1 ? 0 : i]"}},
        R"(wrong-result: .*\n1 of the 40 entries is wrong)"},
       {"drops one value of many",
        {{"csr_value[place] =", "if (i != 39999) csr_value[place] ="}},
        R"(unwritten-output: nothing writes csr_value\[\d+\]\n)"}});
  check_variants("cells",
                 {{"goes down the columns", {{"row = i / side, col = i % side", "col = i / side, row = i % side"}}},
                  SWAPS_ROW_AND_COLUMN});
}

TEST_CASE("records match exactly when their sorted groups are equal" * doctest::test_suite("unit")) {
  constexpr int TRIALS = 500;
  Random random(SEED);
  int matched = 0;
  for (int trial = 0; trial < TRIALS; ++trial) {
    std::vector<float> expected(random.integer(1, 12));
    for (float& value : expected) value = static_cast<float>(random.integer(0, 3));
    const auto place = [&] { return random.integer(0, std::ssize(expected) - 1); };
    std::vector<Index> cuts = {place(), place()};
    std::ranges::sort(cuts);
    std::vector<float> actual = expected;
    std::swap(actual[place()], actual[place()]);
    if (random.chance(0.3)) actual[place()] = actual[place()];
    const auto sorted = [&](std::vector<float> values) {
      std::sort(values.begin(), values.begin() + cuts[0]);
      std::sort(values.begin() + cuts[0], values.begin() + cuts[1]);
      std::sort(values.begin() + cuts[1], values.end());
      return values;
    };
    const bool matches = !match_floats(actual, expected, cuts);
    REQUIRE(matches == (sorted(actual) == sorted(expected)));
    matched += matches ? 1 : 0;
  }
  CHECK(matched > TRIALS / 5);
  CHECK(matched < TRIALS * 4 / 5);
}

TEST_CASE("a record that has no match is named, with what is wrong with it" * doctest::test_suite("unit")) {
  const auto message = [](const std::optional<Mismatch>& mismatch) {
    return mismatch ? mismatch->finding.message : "";
  };
  CHECK(message(match_floats({2, 1, 2}, {1, 2, 3})) == "out[2] is 2, but so is out[0], and it should come only once");
  CHECK(message(match_floats({1, 1, 1}, {1, 1, 3})) ==
        "out[2] is 1, but so is out[0], and it should come only 2 times");
  CHECK(message(match_floats({1, 3, 2}, {1, 2, 3}, {1, 2})) == "out[1] is 3, but should be 2");
  CHECK(message(match_floats({NAN}, {NAN})) == "out[0] is nan, but that is not in the answer");
  CHECK(message(match_floats({-0.0F, INFINITY}, {INFINITY, 0})).empty());
  CHECK_THROWS_AS(match_floats({1, 2}, {1, 2}, {2, 1}), SetupError);
  CHECK_THROWS_AS(match_floats({1, 2}, {1, 2}, {3}), SetupError);
}

TEST_CASE("a free tail may hold anything, and what comes before it may not") {
  check_variants(
      "compact",
      {{"copies garbage into the tail", {DELIVERS_ALL}},
       {"fills the tail", {DELIVERS_ALL, {"= kept[i]", "= i < *count ? kept[i] : NAN"}}},
       {"is one short",
        {{"i < *count", "i < *count - 1"}},
        R"(unwritten-output: nothing writes out\[\d+\]\nOutputs arrive holding garbage, so the first \d+ elements must)"},
       {"copies garbage before the tail",
        {{"= kept[i]", "= kept[i + 1 < n ? i + 1 : i]"}},
        R"(uninitialized: kept\[\d+\] is read before anything writes it, and that value reaches out\[\d+\])"},
       {"reverses",
        {{"= kept[i]", "= kept[*count - 1 - i]"}},
        R"(wrong-result: out\[0\] is .*, but should be .*\nIt is made from x\[\d+\]\.\n\d+ of the first \d+ elements are wrong\.$)"},
       {"writes past the tail", {{"if (i < n && i < *count) out[i] = kept[i]", "out[i] = 0"}}, "out-of-bounds"},
       {"compacts on the host, and launches for show",
        {{"  cudaFree(kept);", R"(
  static float all[20000];
  int k = 0;
  cudaMemcpy(all, x, n * sizeof(float), cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; ++i) if (all[i] > 0) all[k++] = all[i];
  cudaMemcpy(out, all, k * sizeof(float), cudaMemcpyHostToDevice);)"}},
        "no-kernel"}});
}

TEST_CASE("where a free tail starts may depend on the answer") {
  check_variants("runs", {{"splits long runs", {{"end < n &&", "end < n && end - first < 2 &&"}}},
                          {"loses a run",
                           {{"*count = rows", "*count = max(rows - 1, 1)"}},
                           R"(wrong-result: runs\[\d+\]\[1\] is \d+, but the lengths must)"},
                          {"counts wildly",
                           {{"*count = rows", "*count = rows << 20"}},
                           R"(wrong-result: count\[0\] is 1048576, but there must be from 1 to n runs)"}});
}

TEST_CASE("the page of an output with no single answer maps its faults, and shows no expected image") {
  const Result result = grade_variant(small_exercise("cells"), SWAPS_ROW_AND_COLUMN);
  REQUIRE(result.output.has_value());
  const std::string page = result_section(result, "");
  CHECK(contains(page, "144 × 2, of which the first " + std::to_string(result.output->marks.size()) + " count"));
  CHECK(contains(page, "<img alt=\"map\""));
  CHECK_FALSE(contains(page, "<img alt=\"expected\""));
}

TEST_CASE("an exercise that misuses a free tail or an answer is stopped, and gives no verdict") {
  NamedExercise exercise = small_exercise("cells");
  const auto problem = [&](void (*trial)(Trial&)) {
    exercise.trial = trial;
    try {
      return report_of(grade_variant(exercise, {}));
    } catch (const SetupError& error) {
      return std::string(error.what());
    }
  };
  static const auto solved = [](Trial& t) {
    const auto x = t.input<int>("x", {1, 1});
    const auto cells = t.output<int>("cells", {1, 2});
    t.solve(x, cells, 1);
    return cells;
  };
  CHECK(problem([](Trial& t) { t.only_first(solved(t), 3); }) ==
        "the exercise asks for the first 3 of the 2 elements of cells");
  CHECK(problem([](Trial& t) { t.answer(t.output<int>("cells", {2})); }) ==
        "the exercise looks for a result in cells, which solve has not written");
  CHECK(problem([](Trial& t) { t.answer(solved(t)); }) ==
        "the exercise cells does not say what each of its outputs must hold");
  CHECK(problem([](Trial& t) { t.expect_any_order({{solved(t), [](Index) { return 0; }, 3}}); }) ==
        "the exercise expects 0 records, which do not fill cells");
}

}  // namespace pmpp::test
