#include <pmpp/exercise.h>

using namespace pmpp;

namespace {

/// Scores from 0 to 9 give many draws. `high` ones differ by less than a float can tell.
Fill scores(const Trial& t) { return t.has("high") ? whole(1'000'000'000, 1'000'000'009) : whole(0, 9); }

void trial(Trial& t) {
  const int n = t.size("n");
  const auto score = t.input<int>("score", {n, n}, scores(t));
  const auto wins = t.output<int>("wins", {n});
  t.solve(score, wins, n);
  t.expect(wins, [&](Index player) {
    int count = 0;
    for (Index rival = 0; rival < n; ++rival) count += score[player * n + rival] > score[rival * n + player];
    return exactly(count);
  });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "22-debugging",
      .position = 6,
      .summary = "speed up a right program that counts each player's wins",
      .parameters = "const int* score, int* wins, int n",
      .cases = {.required = {"n=1", "n=2", "n=7,high", "n=31", "n=32", "n=33", "n=65,high", "n=257"},
                .large = {"n=768"},
                .gpu = {"n=10007,high"},
                .benchmark = {"n=3001", "n=8192"},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 4000, "n=768"},
                {Measure::OwnKernels, 0, "n=768"},
                {Measure::Coalesced, 2, "n=768"},
                {Measure::ConflictFree, 1.5, "n=768"},
                {Measure::FewAtomics, 0.15, "n=768"},
                {Measure::Pace, 300, "n=768", "n=8192"}},
      .trial = trial,
      .limits = {{"n", 1, 10'240}},
  };
}
