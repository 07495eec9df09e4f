// The numbers, random draws and tolerances that pmpp/exercise.h declares.
#include <pmpp/exercise.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/narrow_float.h"

namespace pmpp {
namespace {

constexpr Index LONGEST_SERIAL_SUM = Index{1} << 21;
/// The longest chain of additions that a blocked sum of more terms than that is allowed.
constexpr Index LONGEST_BLOCKED_CHAIN = Index{1} << 17;
/// A GPU may flush anything smaller to zero.
constexpr double SMALLEST_NORMAL_FLOAT = 0x1p-126;

double bell(double x) { return std::exp(-x * x / 2); }

/// Half of the bell curve, covered by a stack of boxes of equal area. The lowest stands for the tail too.
struct Ziggurat {
  static constexpr int BOXES = 256;
  static constexpr double TAIL = 3.6541528853610088, AREA = 0.00492867323399;
  std::array<double, BOXES + 1> widths{AREA / bell(TAIL), TAIL};

  Ziggurat() {
    for (int box = 2; box < BOXES; ++box)
      widths[box] = std::sqrt(-2 * std::log(bell(widths[box - 1]) + AREA / widths[box - 1]));
  }
};
const Ziggurat ZIGGURAT;

/// A point that was drawn in a box, and lies beyond the box above. Gives NaN if it is not under the curve.
[[gnu::noinline]] double at_the_edge(Random& random, int box, double x) {
  if (box > 0) {
    const double height = random.uniform(bell(ZIGGURAT.widths[box]), bell(ZIGGURAT.widths[box + 1]));
    return height < bell(x) ? x : NAN;
  }
  for (;;) {
    const double beyond = -std::log(1 - random.uniform()) / Ziggurat::TAIL;
    if (random.chance(bell(beyond))) return std::copysign(Ziggurat::TAIL + beyond, x);
  }
}

}  // namespace

Half::Half(double value) : bits(float_to_half(round_to_odd(value))) {}
Half::operator double() const { return half_to_float(bits); }
Bf16::Bf16(double value) : bits(float_to_bf16(round_to_odd(value))) {}
Bf16::operator double() const { return bf16_to_float(bits); }

// The SplitMix64 generator.
std::uint64_t Random::bits() {
  std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
  mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
  return mixed ^ mixed >> 31;
}

double Random::uniform(double low, double high) {
  const double fraction = static_cast<double>(bits() >> 11) * 0x1p-53;
  return low + (high - low) * std::min(fraction, 1 - FLOAT_ROUNDING);
}

// Marsaglia and Tsang's ziggurat. All but one in 70 draws take no logarithm or exponential.
double Random::normal(double mean, double deviation) {
  for (;;) {
    const std::uint64_t drawn = bits();
    const int box = static_cast<int>(drawn % Ziggurat::BOXES);
    double x = static_cast<double>(static_cast<std::int64_t>(drawn) >> 11) * 0x1p-52 * ZIGGURAT.widths[box];
    if (std::abs(x) >= ZIGGURAT.widths[box + 1]) x = at_the_edge(*this, box, x);
    if (!std::isnan(x)) return mean + deviation * x;
  }
}

Index Random::integer(Index low, Index high) {
  const auto choices = static_cast<std::uint64_t>(high - low) + 1;
  return low + static_cast<Index>(static_cast<__uint128_t>(bits()) * choices >> 64);
}

bool Random::chance(double probability) { return uniform() < probability; }

Fill normal(double mean, double deviation) {
  return [=](Random& random, Index) { return random.normal(mean, deviation); };
}

Fill uniform(double low, double high) {
  return [=](Random& random, Index) { return random.uniform(low, high); };
}

Fill whole(Index low, Index high, double density) {
  return [=](Random& random, Index) {
    return density >= 1 || random.chance(density) ? static_cast<double>(random.integer(low, high)) : 0;
  };
}

// Each addition in a chain errs by at most one rounding of a partial sum, and no partial sum exceeds the magnitude.
Expected float_sum(double value, double magnitude, Index terms) {
  const Index chain = terms <= LONGEST_SERIAL_SUM ? terms : LONGEST_BLOCKED_CHAIN;
  return {value, static_cast<double>(chain + 2) * FLOAT_ROUNDING * magnitude + SMALLEST_NORMAL_FLOAT};
}

// Partial sums wander to a few times the root of `squares`, and their roundings add up as a second random walk.
Expected signed_float_sum(double value, double squares, Index terms) {
  const double steps = std::sqrt(static_cast<double>(terms)) + 8;
  return {value, 8 * FLOAT_ROUNDING * std::sqrt(squares) * steps + SMALLEST_NORMAL_FLOAT};
}

}  // namespace pmpp
