#include "report/html/charts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/html/parts.h"
#include "report/profile.h"

namespace pmpp::html {
namespace {

using namespace timing;

/// The colours that the style sheet has for kernels.
constexpr std::size_t COLOURS = 6;

std::string rounded(double value) { return fmt::format("{:.2f}", value); }

/// A logarithmic one, from one power of ten to another.
struct Axis {
  int lowest;
  int highest;
  double from;
  double to;

  double at(double value) const {
    return std::lerp(from, to, std::clamp((std::log10(value) - lowest) / (highest - lowest), 0.0, 1.0));
  }

  Json ticks() const {
    Json ticks = Json::array();
    for (int power = lowest; power <= highest; ++power) {
      const double value = std::pow(10, power);
      ticks.push_back({{"at", rounded(at(value))}, {"label", figure_text(value)}});
    }
    return ticks;
  }
};

/// In the units of the template's view box: operations for each byte, and GFLOP/s.
constexpr Axis INTENSITY{-2, 4, 70, 500};
constexpr Axis SPEED{0, 6, 260, 10};

Json roof_values(const char* name, double multiply_adds_a_cycle, const emulator::GpuModel& gpu) {
  const double peak = 2 * multiply_adds_a_cycle * gpu.multiprocessors * gpu.rates.clock_mhz / 1000;
  const double bandwidth = gpu.rates.dram_gb_per_s;
  const double least = std::pow(10, INTENSITY.lowest);
  return {{"label", fmt::format("{}, {} TFLOP/s", name, figure_text(peak / 1000))},
          {"y", rounded(SPEED.at(peak) - 5)},
          {"points", fmt::format("{},{:.1f} {:.1f},{:.1f} {},{:.1f}", INTENSITY.from, SPEED.at(least * bandwidth),
                                 INTENSITY.at(peak / bandwidth), SPEED.at(peak), INTENSITY.to, SPEED.at(peak))}};
}

std::string name_of(const Interval& interval, const Prediction& prediction) {
  switch (interval.kind) {
    case timing::Step::Kind::Launch: return clipped(prediction.kernels[interval.kernel].kernel, MAX_SHOWN_BYTES);
    case timing::Step::Kind::Fill: return "fill";
    case timing::Step::Kind::Library: return "library";
    case timing::Step::Kind::Upload: return "copy from the host";
    case timing::Step::Kind::Download: return "copy to the host";
    default: return "copy";
  }
}

}  // namespace

Json roofline_values(const Prediction& prediction, const emulator::GpuModel& gpu) {
  Json points = Json::array();
  for (std::size_t i = 0; i < prediction.kernels.size(); ++i) {
    const KernelTime& kernel = prediction.kernels[i];
    if (kernel.float_operations == 0) continue;
    const double intensity = kernel.float_operations / std::max(kernel.dram_bytes, 1.0);
    const double speed = kernel.float_operations / kernel.microseconds / 1000;
    points.push_back(
        {{"colour", colour_of_kernel(i)},
         {"x", rounded(INTENSITY.at(intensity))},
         {"y", rounded(SPEED.at(speed))},
         {"title", fmt::format("{}: {} operations a byte, {} GFLOP/s", clipped(kernel.kernel, MAX_SHOWN_BYTES),
                               figure_text(intensity), figure_text(speed))}});
  }
  if (points.empty()) return {};
  return {
      {"columns", INTENSITY.ticks()},
      {"rows", SPEED.ticks()},
      {"bandwidth", figure_text(gpu.rates.dram_gb_per_s)},
      {"roofs",
       {roof_values("floats", gpu.rates.float_lanes, gpu), roof_values("mma", gpu.rates.tensor_multiply_adds, gpu)}},
      {"kernels", points}};
}

Json timeline_values(const Prediction& prediction) {
  Json streams = Json::array();
  for (const Interval& interval : prediction.timeline) {
    while (std::ssize(streams) <= interval.stream)
      streams.push_back({{"name", streams.empty() ? "default stream" : fmt::format("stream {}", streams.size())},
                         {"bars", Json::array()}});
    streams[interval.stream]["bars"].push_back(
        {{"colour",
          interval.kind == timing::Step::Kind::Launch ? std::to_string(colour_of_kernel(interval.kernel)) : "copy"},
         {"left", rounded(100 * interval.start / prediction.microseconds)},
         {"width", rounded(100 * (interval.end - interval.start) / prediction.microseconds)},
         {"title", name_of(interval, prediction) + ", " + time_text(interval.end - interval.start)}});
  }
  return {{"streams", streams},
          {"end", time_text(prediction.microseconds)},
          {"most", prediction.timeline.size() == Prediction::MOST_INTERVALS ? Prediction::MOST_INTERVALS : 0}};
}

int colour_of_kernel(std::size_t index) { return static_cast<int>(index % COLOURS); }

}  // namespace pmpp::html
