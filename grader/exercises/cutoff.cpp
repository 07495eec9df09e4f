#include <pmpp/exercise.h>

#include "common/charges.h"
#include "common/rules.h"

using namespace pmpp;

namespace {

/// A `solid` case has an atom for every so many points, so that a larger grid only repeats the work of a smaller one.
constexpr int POINTS_FOR_AN_ATOM = 16;

int count_of(const Trial& t) {
  return t.has("solid") ? std::max(t.size("nz") * t.size("ny") * t.size("nx") / POINTS_FOR_AN_ATOM, 1)
                        : t.size("count");
}

std::vector<Potential> plane_of_sums(const Array<float>& atoms, const Grid& grid, double radius, Index z) {
  // An atom that rounding may bring within the radius adds nothing to a value, but something to its tolerance.
  const double step = grid.spacing, reach = radius + 2 * grid.blur();
  const auto first = [&](double at) { return std::max(int((at - reach) / step), 0); };
  const auto last = [&](double at, int size) { return std::min(int((at + reach) / step), size - 1); };
  std::vector<Potential> sums(Index{grid.ny} * grid.nx);
  for (const float* atom = atoms.data; atom < atoms.data + atoms.size; atom += 4) {
    const double dz = double(z) * step - atom[2];
    if (std::abs(dz) > reach) continue;
    for (int y = first(atom[1]); y <= last(atom[1], grid.ny); ++y) {
      for (int x = first(atom[0]); x <= last(atom[0], grid.nx); ++x) {
        const double squared = square(x * step - atom[0]) + square(y * step - atom[1]) + square(dz);
        if (squared <= square(reach))
          sums[y * grid.nx + x].add(atom[3], squared, square(std::max(1 - squared / square(radius), 0.0)));
      }
    }
  }
  return sums;
}

void trial(Trial& t) {
  const int count = count_of(t);
  const Grid grid(t);
  const auto radius = float(grid.spacing * (t.size("reach") - 0.25));
  const auto atoms = t.input<float>("atoms", {count, 4}, scattered_atoms(t, grid, 0));
  const auto potential = t.output<float>("potential", {grid.nz, grid.ny, grid.nx});
  t.solve(atoms, potential, count, grid.nz, grid.ny, grid.nx, grid.spacing, radius);

  const auto sums = t.tabulate(grid.nz, [&](Index z) { return plane_of_sums(atoms, grid, radius, z); });
  const Index plane = Index{grid.ny} * grid.nx;
  t.expect(potential, [&](Index i) { return sums[i / plane][i % plane].expected(grid); });
}

std::string broken_rule(const Trial& t) {
  return first_broken({exactly_one(t, {"count", "solid"}),
                       must(!t.has("solid") || count_of(t) <= 131'072,
                            "there are at most 131,072 atoms, and a solid has one for every 16 points")});
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string measured = "nz=40,ny=32,nx=32,reach=6,solid", headline = "nz=64,ny=128,nx=128,reach=6,solid";
  const CustomMeasure work = {
      .unit = "instructions for each point",
      .explanation =
          "Most atoms are too far from a point to matter. Sort them by place first, so that a point need "
          "not look at those at all.",
      .figure = [](const Counters& c) { return c("lane_instructions") / c("output_elements"); },
      .line_cost = [](const Counters& c) { return c("lane_instructions"); }};
  exercise = {
      .chapter = "18-science",
      .position = 3,
      .summary = "the potential of only the atoms near each point",
      .parameters =
          "const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing, float radius",
      .cases = {.required = {"count=1,nz=1,ny=1,nx=2,reach=2", "count=3,nz=2,ny=3,nx=5,reach=3",
                             "count=5,nz=67,ny=2,nx=1,reach=20", "count=9,nz=1,ny=131,nx=3,reach=1000",
                             "count=33,nz=1,ny=2,nx=1025,reach=9", "count=67,nz=9,ny=10,nx=11,reach=1",
                             "count=4099,nz=2,ny=3,nx=9,reach=4,clump", "count=131,nz=9,ny=17,nx=35,reach=5"},
                // The first has more bins than a block has threads, unless they are very large.
                .large = {"count=11,nz=1,ny=263,nx=257,reach=3", measured},
                .gpu = {"count=100003,nz=37,ny=41,nx=43,reach=9,clump", "count=20011,nz=251,ny=256,nx=131,reach=2"},
                .benchmark = {"nz=48,ny=48,nx=48,reach=12,solid", headline},
                .repeating = {"nz", "ny", "nx"}},
      .goals = {{Measure::Parallel, 150000, measured},
                {Measure::OwnKernels, 0, measured},
                {Measure::FewAtomics, 40, measured},
                {.measure = Measure::Custom, .limit = 13000, .at = measured, .name = "near atoms", .custom = work},
                {Measure::Pace, 620, measured, headline}},
      .trial = trial,
      // An atom reaches about 4 reach³ points, and a term takes 14 operations.
      .operations = [](const Trial& t) { return 56.0 * count_of(t) * std::pow(t.size("reach"), 3); },
      .limits = {{"count", 1, 131'072},
                 {"nz", 1, 512},
                 {"ny", 1, 512},
                 {"nx", 1, 1025},
                 {"reach", 1, 1000},
                 {"nz*ny*nx", 2, 8'500'000}},
      .broken_rule = broken_rule,
  };
}
