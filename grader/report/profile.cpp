#include "report/profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "judge/catalog/case_name.h"

namespace pmpp {
namespace {

using namespace timing;

constexpr int LONGEST_BAR = 32;
constexpr std::size_t MOST_KERNELS = 8;
constexpr std::size_t MAX_NAME_BYTES = 70;
/// A smaller difference is a tie.
constexpr double LEAST_CHANGE = 0.03;

std::string percent(double share) { return fmt::format("{:.0f} %", 100 * share); }

std::string ladder_text(const ProfileResult& result, const Palette& palette) {
  const std::vector<Rung> rungs = rungs_of(result);
  std::string text;
  for (const Rung& rung : rungs) {
    std::string bar;
    const long length = std::lround(LONGEST_BAR * bar_length(rung, result));
    for (long i = 0; i < length; ++i) bar += "━";
    const std::string row = fmt::format("{:18} {:>13}  {:9}  {}", rung.name, time_text(rung.microseconds),
                                        name_of(rung.origin), length > 0 ? bar : "╸");
    text += (rung.name == "you" ? palette.bold("> " + row) : "  " + row) + "\n";
  }
  return text;
}

std::string limiter_text(const Forecast& forecast, const Palette& palette) {
  const Prediction& prediction = *forecast.prediction;
  const auto causes = main_causes(prediction);
  const auto& [limiter, blame] = causes.front();
  const LimiterWords& words = words_for(limiter);
  std::string text =
      fmt::format("  limited by {}, for {} of the time\n  {}\n", palette.bold(std::string(words.name)),
                  percent(blame.time / prediction.microseconds), palette.dim(std::string(words.meaning)));
  if (const std::optional<SourceLine> line = worst_line(blame))
    text += place_and_line({line->file, line->line}, forecast.sources, palette);
  const bool saves = blame.saved > LEAST_CHANGE * prediction.microseconds;
  text += paragraph(
      fmt::format("{} {}",
                  saves ? "Without this limit: about " + time_text(prediction.microseconds - blame.saved) + "."
                        : "Other limits are close behind, so lifting this one alone gains little.",
                  words.cure));
  std::vector<std::string> others;
  for (const auto& [other, its] : std::span(causes).subspan(1))
    others.push_back(fmt::format("{} {}", words_for(other).name, percent(its.time / prediction.microseconds)));
  return others.empty() ? text : text + paragraph(fmt::format("Then: {}.", fmt::join(others, ", ")));
}

std::string kernel_text(const KernelTime& kernel, double whole, const Palette& palette) {
  const int spilled = kernel.resources.spill_store_bytes;
  return fmt::format("  {}  {}, {} of the time, limited by {}\n", palette.bold(clipped(kernel.kernel, MAX_NAME_BYTES)),
                     time_text(kernel.microseconds), percent(kernel.microseconds / whole),
                     words_for(worst_of(kernel.causes).first).name) +
         fmt::format("    {} {} of {} {}, {}of {} threads\n", figure_text(std::round(kernel.count)),
                     std::round(kernel.count) == 1 ? "launch" : "launches", extent_text(kernel.grid),
                     kernel.grid.count() == 1 ? "block" : "blocks", kernel.grid.count() == 1 ? "" : "each ",
                     extent_text(kernel.block)) +
         fmt::format("    {} registers, {}, {:.3g} KiB shared, occupancy {}, lanes active {}\n",
                     kernel.resources.registers, spilled > 0 ? fmt::format("{} bytes spilled", spilled) : "no spills",
                     static_cast<double>(kernel.shared_bytes) / 1024, percent(kernel.occupancy),
                     percent(kernel.active_lanes));
}

std::string kernels_text(const Prediction& prediction, const Palette& palette) {
  std::vector<KernelTime> kernels = prediction.kernels;
  std::ranges::stable_sort(kernels, std::greater(), &KernelTime::microseconds);
  std::string text;
  for (const KernelTime& kernel : std::span(kernels).first(std::min(kernels.size(), MOST_KERNELS)))
    text += kernel_text(kernel, prediction.microseconds, palette);
  return kernels.size() > MOST_KERNELS ? text + fmt::format("  and {} more\n", kernels.size() - MOST_KERNELS) : text;
}

std::string standing_text(const ProfileResult& result, const Palette& palette) {
  const double time = result.forecast.prediction->microseconds;
  std::string text;
  if (result.fast_microseconds) {
    text += fmt::format("  {}, which is {} or less\n",
                        time <= *result.fast_microseconds ? palette.good("fast") : "not yet fast",
                        time_text(*result.fast_microseconds));
  }
  return result.last_microseconds ? text + "  " + change_text(time, *result.last_microseconds, "last time") + "\n"
                                  : text;
}

std::string comparison_row(const ProfileResult& result, double best, std::size_t width) {
  const std::string file = fmt::format("  {:{}}", printable(result.checked.file), width);
  const std::optional<Prediction>& prediction = result.forecast.prediction;
  if (!prediction) return fmt::format("{} {:>12}\n", file, name_of(result.verdict()));
  return fmt::format("{} {:>12} {:>6.2f}x  {}\n", file, time_text(prediction->microseconds),
                     prediction->microseconds / best, words_for(worst_of(prediction->causes).first).name);
}

}  // namespace

std::string time_text(double microseconds) { return figure_text(microseconds) + " µs"; }

std::string gpu_text(const emulator::GpuModel& gpu) {
  // A title is read letter by letter, and the names of these letters begin with a vowel.
  return (contains("AEFHILMNORSX", gpu.title.substr(0, 1)) ? "an " : "a ") + printable(gpu.title);
}

std::string extent_text(const Dim3& extent) {
  std::string text = figure_text(extent.x);
  if (extent.y > 1 || extent.z > 1) text += " × " + figure_text(extent.y);
  return extent.z > 1 ? text + " × " + figure_text(extent.z) : text;
}

std::vector<std::string> caveats_of(const ProfileResult& result) {
  const Forecast& forecast = result.forecast;
  if (!forecast.prediction) return {"There is no prediction, since " + forecast.obstacle + "."};
  std::vector<std::string> caveats;
  if (!forecast.scaled_from.empty())
    caveats.push_back(
        fmt::format("This is scaled up from {}, since {}.", spaced_case(forecast.scaled_from), forecast.obstacle));
  if (!result.gpu.calibrated)
    caveats.push_back(fmt::format("The figures for {} are published ones, and not calibrated.", gpu_text(result.gpu)));
  if (forecast.depends_on_architecture(result.gpu.capability))
    caveats.emplace_back(
        "Where the GPU's architecture chooses the code, this times the code for compute capability 8.0.");
  return caveats;
}

std::vector<Rung> rungs_of(const ProfileResult& result) {
  std::vector<Rung> rungs = result.ladder;
  rungs.push_back({"you", result.forecast.prediction->microseconds, Rung::Origin::Predicted});
  std::ranges::stable_sort(rungs, std::greater(), &Rung::microseconds);
  return rungs;
}

double bar_length(const Rung& rung, const ProfileResult& result) {
  const std::vector<Rung> rungs = rungs_of(result);
  const bool dwarfs = rungs.size() > 1 && rungs[0].name != "you" && rungs[0].microseconds > 2 * rungs[1].microseconds;
  return std::min(rung.microseconds / (dwarfs ? 2 * rungs[1].microseconds : rungs[0].microseconds), 1.0);
}

std::vector<std::pair<Limiter, Blame>> main_causes(const Prediction& prediction) {
  std::vector<std::pair<Limiter, Blame>> causes(prediction.causes.begin(), prediction.causes.end());
  std::ranges::stable_sort(causes, std::greater(), [](const auto& cause) { return cause.second.time; });
  while (causes.size() > 1 && causes.back().second.time < prediction.microseconds / 20) causes.pop_back();
  return causes;
}

std::string change_text(double microseconds, double earlier, const std::string& called) {
  const double ratio = std::max(microseconds / earlier, earlier / microseconds);
  const std::string change = ratio < 1 + LEAST_CHANGE
                                 ? "the same"
                                 : fmt::format("{:.3g} times as {}", ratio, microseconds < earlier ? "fast" : "slow");
  return fmt::format("{} as {} ({})", change, called, time_text(earlier));
}

std::string profile_text(const ProfileResult& result, const std::string& check_command, const Palette& palette) {
  if (result.checked.verdict != Verdict::Pass)
    return result_text(result.checked, check_command, palette) + "\nA time is predicted once the file passes.\n";
  std::string caveats;
  for (const std::string& caveat : caveats_of(result)) caveats += paragraph(caveat);
  const std::string title = palette.bold(result.checked.exercise) + "  " + spaced_case(result.shape) + "\n";
  if (!result.forecast.prediction) return title + "  It passes its check.\n" + caveats;
  const Prediction& prediction = *result.forecast.prediction;
  return fmt::format("{}  predicted for {}: {}\n{}{}\n{}\n{}\n{}", title, gpu_text(result.gpu),
                     palette.bold(time_text(prediction.microseconds)), standing_text(result, palette), caveats,
                     ladder_text(result, palette), limiter_text(result.forecast, palette),
                     kernels_text(prediction, palette));
}

std::string comparison_text(const std::vector<ProfileResult>& results, const Palette& palette) {
  std::map<std::string, std::vector<const ProfileResult*>> by_exercise;
  for (const ProfileResult& result : results) by_exercise[result.checked.exercise].push_back(&result);
  const auto time_of = [](const ProfileResult* result) {
    return result->forecast.prediction ? result->forecast.prediction->microseconds : HUGE_VAL;
  };
  std::string text;
  for (auto& [exercise, group] : by_exercise) {
    if (group.size() == 1) continue;
    std::ranges::stable_sort(group, {}, time_of);
    std::size_t width = 0;
    for (const ProfileResult* result : group) width = std::max(width, result->checked.file.size());
    text += fmt::format("{}  {}, predicted for {}\n", palette.bold(exercise), spaced_case(group[0]->shape),
                        gpu_text(group[0]->gpu));
    for (const ProfileResult* result : group) text += comparison_row(*result, time_of(group[0]), width);
  }
  return text;
}

}  // namespace pmpp
