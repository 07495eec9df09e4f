#include <pmpp/exercise.h>

#include "common/charges.h"
#include "common/terms.h"

using namespace pmpp;

namespace {

void trial(Trial& t) {
  const int count = t.size("count");
  const Grid grid(t);
  const auto atoms = t.input<float>("atoms", {count, 4}, scattered_atoms(t, grid, 2));
  const auto potential = t.output<float>("potential", {grid.nz, grid.ny, grid.nx});
  t.solve(atoms, potential, count, grid.nz, grid.ny, grid.nx, grid.spacing);

  t.expect(potential, [&](Index i) {
    const auto place = [&](Index steps) { return double(steps) * grid.spacing; };
    const double x = place(i % grid.nx), y = place(i / grid.nx % grid.ny), z = place(i / grid.nx / grid.ny);
    Potential sum;
    for (const float* atom = atoms.data; atom < atoms.data + atoms.size; atom += 4)
      sum.add(atom[3], square(x - atom[0]) + square(y - atom[1]) + square(z - atom[2]));
    return sum.expected(grid);
  });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string measured = "count=512,nz=8,ny=32,nx=128", headline = "count=512,nz=128,ny=128,nx=128";
  exercise = {
      .chapter = "18-science",
      .position = 2,
      .summary = "the potential of every atom at every point of a grid",
      .parameters = "const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing",
      .cases = {.required = {"count=1,nz=1,ny=1,nx=1", "count=2,nz=2,ny=3,nx=5", "count=33,nz=1,ny=1,nx=33",
                             "count=3,nz=67,ny=2,nx=1", "count=3,nz=1,ny=131,nx=3", "count=17,nz=1,ny=2,nx=1025",
                             "count=1025,nz=2,ny=3,nx=4", "count=8209,nz=1,ny=1,nx=3", "count=19,nz=9,ny=17,nx=35"},
                .large = {measured},
                .gpu = {"count=131072,nz=7,ny=11,nx=37", "count=5,nz=251,ny=257,nx=263"},
                .benchmark = {"count=4096,nz=64,ny=64,nx=64", headline},
                .repeating = {"nz", "ny"}},
      .goals = {{Measure::Parallel, 150000, measured},
                {Measure::OwnKernels, 0, measured},
                cheap_terms(8, measured, 512 * 8 * 32 * 128,
                            "Points in a line share an atom's load and two of the three parts of its distance. Give "
                            "each thread several, and do that work once."),
                {Measure::Pace, 800, measured, headline}},
      .trial = trial,
      .operations = [](const Trial& t) { return 6.0 * t.size("count") * t.size("nz") * t.size("ny") * t.size("nx"); },
      .limits = {{"count", 1, 131'072}, {"nz", 1, 512}, {"ny", 1, 512}, {"nx", 1, 1025}, {"nz*ny*nx", 1, 17'000'000}},
  };
}
