#include <pmpp/exercise.h>

#include <tuple>

#include "common/rules.h"
#include "common/sparse.h"

using namespace pmpp;

namespace {

constexpr int GRID_WIDTH = 512;
constexpr int PATH_LENGTH = 512;

/// Edges join random vertices, unless the case has one of these words:
/// - `grid`: some pixels of an image are joined to the next on the right or below, roughly in the order of the pixels.
/// - `chain`: each vertex is joined to the next, from the last to the first.
/// - `paths`: the vertices, in a random order, form paths. The edges are in a random order too.
/// - `star`: every edge ends at the last vertex.
void make_edges(const Trial& t, Random& random, const Array<int>& from, const Array<int>& to) {
  const int vertices = t.size("vertices"), edges = t.size("edges");
  const bool grid = t.has("grid"), chain = t.has("chain"), paths = t.has("paths"), star = t.has("star");
  const auto any = [&] { return static_cast<int>(random.integer(0, vertices - 1)); };
  std::vector<int> names(paths ? vertices : 0);
  std::iota(names.begin(), names.end(), 0);
  shuffle(random, names.data(), std::ssize(names));
  const auto edge = [&](Index e) -> std::pair<int, int> {
    if (chain) return {vertices - 2 - e, vertices - 1 - e};
    if (paths) {
      const Index at = e * LARGE_PRIME % edges;
      return {names[at], names[at % PATH_LENGTH == 0 ? at : at - 1]};
    }
    if (!grid) return {any(), star ? vertices - 1 : any()};
    const int pixel = off_diagonal(e * vertices / edges, random.integer(0, 7), vertices);
    return {pixel, off_diagonal(pixel, random.chance(0.5) ? 1 : GRID_WIDTH, vertices)};
  };
  for (Index e = 0; e < edges; ++e) {
    std::tie(from[e], to[e]) = edge(e);
    if (random.chance(0.5)) std::swap(from[e], to[e]);
  }
}

void trial(Trial& t) {
  const int vertices = t.size("vertices"), edges = t.size("edges");
  const auto from = t.input<int>("from", {edges});
  const auto to = t.input<int>("to", {edges});
  generate(t, [&](Random& random) { make_edges(t, random, from, to); });
  const auto label = t.output<int>("label", {vertices});
  t.solve(from, to, label, vertices, edges);

  std::vector<int> parent(vertices);
  std::iota(parent.begin(), parent.end(), 0);
  const auto root_of = [&](int v) {
    while (parent[v] != v) v = parent[v] = parent[parent[v]];
    return v;
  };
  for (int e = 0; e < edges; ++e) {
    const int a = root_of(from[e]), b = root_of(to[e]);
    parent[std::max(a, b)] = std::min(a, b);
  }
  for (int v = 0; v < vertices; ++v) parent[v] = parent[parent[v]];  // A parent is less than its child, and so is done.
  t.expect(label, [&](Index v) { return exactly(parent[v]); });
}

std::string broken_rule(const Trial& t) {
  const int vertices = t.size("vertices"), edges = t.size("edges");
  return first_broken({at_most_one(t, {"grid", "chain", "paths", "star"}),
                       must(!t.has("chain") || edges < vertices, "with chain, edges is less than vertices"),
                       must(!t.has("paths") || edges <= vertices, "with paths, edges is at most vertices")});
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string paths = "vertices=16384,edges=16384,paths", grid = "vertices=131072,edges=131072,grid";
  const std::string headline = "vertices=16777216,edges=16777216,grid";
  exercise = {
      .chapter = "16-graphs",
      .position = 2,
      .summary = "label the connected parts of a graph",
      .parameters = "const int* from, const int* to, int* label, int vertices, int edges",
      .cases = {.required = {"vertices=1,edges=0", "vertices=1,edges=1", "vertices=5,edges=0",
                             "vertices=5,edges=4,chain", "vertices=13,edges=9", "vertices=33,edges=33,paths",
                             "vertices=7,edges=257", "vertices=1031,edges=33", "vertices=301,edges=257,star",
                             "vertices=259,edges=258,chain", "vertices=1025,edges=1025,paths",
                             "vertices=2053,edges=1300", "vertices=2053,edges=4099"},
                .large = {paths, "vertices=70001,edges=66003", grid},
                .gpu = {"vertices=33013,edges=33012,chain", "vertices=16777259,edges=20000003,grid"},
                .benchmark = {"vertices=1048576,edges=4194304", headline},
                .repeating = {"vertices", "edges"}},
      .goals = {{Measure::Parallel, 50000, grid},
                {Measure::OwnKernels, 0, grid},
                {Measure::FewPasses, 80, paths},
                {Measure::Pace, 1100, grid, headline}},
      .trial = trial,
      .limits = {{"vertices", 1, 20'000'000}, {"edges", 0, 25'000'000}},
      .broken_rule = broken_rule,
  };
}
