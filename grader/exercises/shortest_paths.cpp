#include <pmpp/exercise.h>

#include <numeric>
#include <queue>

#include "common/rules.h"

using namespace pmpp;

namespace {

constexpr int NONE = -1, HEAVIEST = 1000;

/// The vertex after each one on a path that visits them all in a random order.
std::vector<Index> random_path(Random& random, int n) {
  std::vector<Index> order(n), next(n, NONE);
  std::iota(order.begin(), order.end(), 0);
  for (int i = 1; i < n; ++i) std::swap(order[i], order[random.integer(0, i)]);
  for (int i = 1; i < n; ++i) next[order[i - 1]] = order[i];
  return next;
}

Fill edges(Trial& t, int n) {
  if (t.has("chain")) {
    return [n, next = random_path(t.random(), n)](Random& random, Index i) {
      return double(next[i / n] == i % n ? random.integer(HEAVIEST - 9, HEAVIEST) : NONE);
    };
  }
  const double share = double(t.size("degree")) / n;
  const int heaviest = t.has("light") ? 2 : HEAVIEST;
  return [=](Random& random, Index) { return double(random.chance(share) ? random.integer(0, heaviest) : NONE); };
}

/// Dijkstra's algorithm. `targets` lists where each vertex's edges lead.
std::vector<int> distances_from(Index source, const Array<int>& weight, const std::vector<std::vector<int>>& targets) {
  const Index n = std::ssize(targets);
  std::vector<int> distance(n, NONE);
  std::priority_queue<std::pair<int, Index>, std::vector<std::pair<int, Index>>, std::greater<>> reached;
  reached.emplace(distance[source] = 0, source);
  while (!reached.empty()) {
    const auto [length, from] = reached.top();
    reached.pop();
    if (length > distance[from]) continue;
    for (const int to : targets[from]) {
      const int longer = length + weight[from * n + to];
      if (distance[to] == NONE || longer < distance[to]) reached.emplace(distance[to] = longer, to);
    }
  }
  return distance;
}

void trial(Trial& t) {
  const int n = t.size("n");
  const auto weight = t.input<int>("weight", {n, n}, [n, edge = edges(t, n)](Random& random, Index i) {
    return i / n == i % n ? 0 : edge(random, i);
  });
  const auto distance = t.output<int>("distance", {n, n});
  t.solve(weight, distance, n);

  const auto targets = t.tabulate(n, [&](Index from) {
    std::vector<int> found;
    for (int to = 0; to < n; ++to)
      if (weight[from * n + to] != NONE) found.push_back(to);
    return found;
  });
  const auto rows = t.tabulate(n, [&](Index source) { return distances_from(source, weight, targets); });
  t.expect(distance, [&](Index i) { return exactly(rows[i / n][i % n]); });
}

std::string broken_rule(const Trial& t) {
  return first_broken({exactly_one(t, {"degree", "chain"}), at_most_one(t, {"chain", "light"}),
                       must(!mentions(t, "degree") || t.size("degree") <= t.size("n"), "degree is at most n")});
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string measured = "n=256,degree=16", headline = "n=2048,degree=16";
  exercise = {
      .chapter = "17-wavefronts",
      .position = 1,
      .summary = "the shortest path between every pair of vertices",
      .parameters = "const int* weight, int* distance, int n",
      .cases = {.required = {"n=1,degree=0", "n=2,chain", "n=3,degree=0", "n=5,degree=2", "n=7,chain",
                             "n=17,degree=4,light", "n=32,degree=32", "n=33,degree=2", "n=67,chain"},
                .large = {"n=131,chain", measured},
                .gpu = {"n=2053,chain", "n=4096,degree=3"},
                .benchmark = {"n=1024,degree=16", headline},
                .repeating = {"n"}},
      .goals = {{Measure::Parallel, 60000, measured},
                {Measure::OwnKernels, 0, measured},
                {Measure::Reuse, 400, measured},
                {Measure::Pace, 4200, measured, headline}},
      .trial = trial,
      .operations = [](const Trial& t) { return 2.0 * t.size("n") * t.size("n") * t.size("n"); },
      .limits = {{"n", 1, 4096}, {"degree", 0, 4096}},
      .broken_rule = broken_rule,
  };
}
