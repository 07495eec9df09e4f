// The arithmetic of judge/bench.h, which needs no GPU.
#include <algorithm>
#include <cmath>

#include "judge/bench.h"

namespace pmpp {
namespace {

/// About the resolution of a CUDA event.
constexpr double CLOCK_MICROSECONDS = 0.5;

double quantile(const std::vector<double>& sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], position - std::floor(position));
}

}  // namespace

Timing summarise(std::vector<double> microseconds) {
  std::ranges::sort(microseconds);
  const double median = quantile(microseconds, 0.5);
  return {median, (quantile(microseconds, 0.75) - quantile(microseconds, 0.25)) / median,
          static_cast<int>(microseconds.size())};
}

bool is_tie(const Timing& a, const Timing& b) {
  return std::abs(a.microseconds - b.microseconds) <=
         std::max(a.microseconds * a.spread + b.microseconds * b.spread, CLOCK_MICROSECONDS);
}

double ShapeTiming::ceiling(const Ceilings& ceilings) const {
  if (operations == 0) return ceilings.copy_bytes;
  return std::max(ceilings.float_operations, peers.contains("library") ? rate(peers.at("library")) : 0);
}

double least_microseconds(double bytes, const Ceilings& ceilings) {
  return ceilings.bus_bytes > 0 ? 1e6 * std::max(bytes - ceilings.cache_bytes, 0.0) / ceilings.bus_bytes : 0;
}

}  // namespace pmpp
