/// @file
/// Atoms, and the potential that they give the points of a grid.
#pragma once

#include <pmpp/exercise.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace pmpp {

/// The case's grid, with a random spacing.
struct Grid {
  int nz, ny, nx;
  float spacing;

  explicit Grid(Trial& t)
      : nz(t.size("nz")), ny(t.size("ny")), nx(t.size("nx")), spacing(float(t.random().uniform(0.3, 0.7))) {}
  int longest() const { return std::max({nz, ny, nx}); }
  /// How far off a float difference of coordinates may be. It allows for stepping from point to point within a tile.
  double blur() const { return 16 * FLOAT_ROUNDING * longest() * spacing; }
};

/// Atoms in the grid's box or up to `margin` spacings outside, some of them on the faces of that space. Along the
/// longest axis each keeps a tenth of a spacing from every point. With `clump` they all lie in the last few cells.
inline Fill scattered_atoms(const Trial& t, const Grid& grid, int margin) {
  const std::array<int, 3> sizes = {grid.nx, grid.ny, grid.nz};
  const Index longest_axis = std::ranges::max_element(sizes) - sizes.begin();
  const bool clump = t.has("clump");
  return [=](Random& random, Index i) {
    const Index axis = i % 4;
    if (axis == 3) return random.uniform(0.25, 1) * (random.chance(0.5) ? 1 : -1);
    const int high = sizes[axis] - 1 + margin, low = clump ? std::max(high - 3, -margin) : -margin;
    if (axis == longest_axis) {
      const auto cell = double(random.integer(low, high - 1));
      return grid.spacing * (cell + random.uniform(0.1, 0.9));
    }
    if (random.chance(0.02)) return grid.spacing * double(random.chance(0.5) ? low : high);
    return grid.spacing * (low + (high - low) * random.uniform());
  };
}

/// The sum at one point, with what its tolerance needs.
struct Potential {
  double value = 0, squares = 0, slope = 0;
  Index terms = 0;

  /// `fade` is a factor from 0 to 1 that was itself computed in float.
  void add(double charge, double squared_distance, double fade = 1) {
    const double inverse = 1 / std::sqrt(squared_distance), term = charge * inverse;
    value += term * fade;
    squares += term * term;
    slope += std::abs(term) * inverse;
    ++terms;
  }

  /// A term changes by charge / distance² for each unit that the distance is off, and with a fade by a third more.
  Expected expected(const Grid& grid) const {
    return {value, signed_float_sum(value, squares, terms).tolerance + 1.5 * slope * grid.blur()};
  }
};

inline double square(double x) { return x * x; }

}  // namespace pmpp
