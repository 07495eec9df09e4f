#include <pmpp/exercise.h>

#include "common/rules.h"
#include "common/sparse.h"

using namespace pmpp;

namespace {

/// A `chain` is one cycle through all vertices, in a random order. A `grid` joins each vertex to four neighbours, and
/// wraps round at its sides. Gives a source.
int make_regular(const Trial& t, Random& random, const Array<int>& edge_start, const Array<int>& target) {
  const int vertices = t.size("vertices"), degree = t.size("mean");
  for (int v = 0; v <= vertices; ++v) edge_start[v] = v * degree;
  if (t.has("chain")) {
    std::vector<int> order(vertices);
    std::iota(order.begin(), order.end(), 0);
    shuffle(random, order.data(), vertices);
    for (int i = 0; i < vertices; ++i) target[order[i]] = order[(i + 1) % vertices];
  } else {
    const Index side = std::lround(std::sqrt(vertices)), offsets[] = {-side, -1, 1, side};
    for (Index e = 0; e < target.size; ++e) target[e] = off_diagonal(e / 4, offsets[e % 4], vertices);
  }
  return static_cast<int>(random.integer(0, vertices - 1));
}

/// Edges lead anywhere, and the vertices have as many as the rows of a matrix of the same name. Gives a source that has
/// an edge to the vertex with the most, or that has no edge at all if the case is named `stranded`.
int make_random(const Trial& t, Random& random, const Array<int>& edge_start, const Array<int>& target) {
  const int vertices = t.size("vertices");
  std::ranges::copy(row_starts(t, random, vertices, static_cast<int>(target.size)), edge_start.data);
  for (Index e = 0; e < target.size; ++e) target[e] = static_cast<int>(random.integer(0, vertices - 1));
  const auto degree = [&](int v) { return edge_start[v + 1] - edge_start[v]; };
  int hub = 0, source = static_cast<int>(random.integer(0, vertices - 1));
  for (int v = 0; v < vertices; ++v) hub = degree(v) > degree(hub) ? v : hub;
  if (t.has("stranded")) return vertices / 2;
  while (degree(source) == 0) source = (source + 1) % vertices;
  target[edge_start[source]] = hub;
  return source;
}

void trial(Trial& t) {
  const int vertices = t.size("vertices"), edges = entries_of(t, vertices);
  const auto edge_start = t.input<int>("edge_start", {vertices + 1});
  const auto target = t.input<int>("target", {edges});
  const auto make = t.has("chain") || t.has("grid") ? make_regular : make_random;
  int source = 0;
  generate(t, [&](Random& random) { source = make(t, random, edge_start, target); });
  const auto level = t.output<int>("level", {vertices});
  t.solve(edge_start, target, level, vertices, edges, source);

  std::vector<int> levels(vertices, -1), queue = {source};
  levels[source] = 0;
  for (std::size_t head = 0; head < queue.size(); ++head) {
    const int v = queue[head];
    for (int e = edge_start[v]; e < edge_start[v + 1]; ++e) {
      if (levels[target[e]] >= 0) continue;
      levels[target[e]] = levels[v] + 1;
      queue.push_back(target[e]);
    }
  }
  t.expect(level, [&](Index v) { return exactly(levels[v]); });
}

std::string broken_rule(const Trial& t) {
  return first_broken({broken_matrix_rule(t, "vertices", {"edges", 1, 67'108'864}),
                       at_most_one(t, {"chain", "grid", "power_law", "lopsided", "gaps"}),
                       at_most_one(t, {"chain", "grid", "scarce"}),
                       must(!t.has("chain") || t.size("mean") == 1, "with chain, mean is 1"),
                       must(!t.has("grid") || t.size("mean") == 4, "with grid, mean is 4"),
                       must(!t.has("stranded") || (t.has("gaps") && t.size("vertices") >= 4),
                            "stranded needs gaps and at least 4 vertices")});
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string grid = "vertices=65536,mean=4,grid", hub = "vertices=131101,mean=3,lopsided";
  const std::string power_law = "vertices=16384,mean=32,power_law", headline = "vertices=1048576,mean=32,power_law";
  exercise = {
      .chapter = "16-graphs",
      .position = 1,
      .summary = "how many edges each vertex is from a source",
      .parameters = "const int* edge_start, const int* target, int* level, int vertices, int edges, int source",
      .cases = {.required = {"vertices=1,mean=1", "vertices=5,mean=1,chain", "vertices=11,mean=2",
                             "vertices=12,mean=2,gaps,stranded", "vertices=33,mean=4,grid", "vertices=3,mean=100",
                             "vertices=301,mean=60,scarce", "vertices=257,mean=2,gaps", "vertices=259,mean=1,chain",
                             "vertices=1025,mean=2", "vertices=1089,mean=4,grid", "vertices=2053,mean=3,lopsided",
                             "vertices=2053,mean=6,power_law"},
                .large = {"vertices=1031,mean=1,chain", power_law, hub, grid},
                .gpu = {"vertices=33013,mean=1,chain", "vertices=4200013,mean=3"},
                .benchmark = {"vertices=1048576,mean=4,grid", headline},
                .repeating = {"vertices"}},
      .goals = {{Measure::Parallel, 40000, power_law},
                {Measure::OwnKernels, 0, power_law},
                {Measure::FewPasses, 25, grid},
                {Measure::Balanced, 16000, hub},
                {Measure::Pace, 4000, power_law, headline}},
      .trial = trial,
      .reads_every_input = false,
      .limits = {{"vertices", 1, 8'388'608}, {"mean", 1, 67'108'864}},
      .broken_rule = broken_rule,
  };
}
