#include "judge/profile/predict.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "judge/trial.h"

namespace pmpp {
namespace {

/// Of the usual size of a smaller case, each tried if the one before was too slow. Long blocks mostly have few lanes at
/// work, which the emulator is slow at, and skip the first.
constexpr double SHARES[] = {1, 1.0 / 8, 1.0 / 64};

/// Whether a use of `__CUDA_ARCH__` may tell two capabilities apart. A test such as `>= 800` does so only if its bound
/// lies between them.
bool tells_apart(std::string_view text, int one, int other) {
  constexpr std::string_view MACRO = "__CUDA_ARCH__";
  for (std::size_t at = text.find(MACRO); at != std::string_view::npos; at = text.find(MACRO)) {
    text.remove_prefix(at + MACRO.size());
    const std::string_view test = text.starts_with(" >= ") ? " >= " : " < ";
    if (!text.starts_with(test)) return true;
    int bound = 0;
    const auto [end, error] = std::from_chars(text.data() + test.size(), text.data() + text.size(), bound);
    if (error != std::errc() || (10 * one >= bound) != (10 * other >= bound)) return true;
  }
  return false;
}

}  // namespace

bool Forecast::depends_on_architecture(int capability) const {
  const int emulated = emulator::GpuModel().capability;
  return capability != emulated && std::ranges::any_of(sources, [&](const auto& source) {
           return tells_apart(source.second, emulated, capability) ||
                  contains(source.second, "cudaDevAttrComputeCapability") || contains(source.second, ".major");
         });
}

CaseRecording record_case(const BackendOptions& options, const NamedExercise& exercise, const std::string& name,
                          const emulator::GpuModel& gpu) {
  Sampled sampled = sample_case(options, exercise, name, gpu);
  if (sampled.obstacle.empty()) return {std::move(sampled.recording)};
  if (sampled.is_a_fault) return {.obstacle = sampled.obstacle};
  BackendOptions metered = options;
  metered.metered_for = &gpu;
  std::string small;
  Outcome outcome{.status = CaseStatus::NotRun};
  for (const double share : std::span(SHARES).subspan(sampled.has_long_blocks ? 1 : 0)) {
    const std::string next = smaller_case(exercise, name, share, share == std::ranges::min(SHARES));
    // Scaling widens a grid that the host sizes by the multiprocessors, and the case itself is not scaled.
    metered.emulated_multiprocessors = next == name ? gpu.multiprocessors : options.emulated_multiprocessors;
    if (outcome.status == CaseStatus::NotRun && std::exchange(small, next) != next)
      outcome = run_case(*emulator_backend(metered), {exercise}, small);
  }
  if (outcome.status == CaseStatus::Passed && small == name) return {std::move(outcome.recording)};
  if (outcome.status == CaseStatus::Passed)
    return {scale_to_case(std::move(outcome.recording), small, options, exercise, name, gpu), small, sampled.obstacle};
  const std::string ending = outcome.status == CaseStatus::NotRun ? "is too slow to emulate" : "fails";
  return {.obstacle = sampled.obstacle + ", and the smaller case " + small + " " + ending};
}

timing::Prediction predict_with_lines(const timing::Recording& recording, const emulator::GpuModel& gpu,
                                      SourceMap& sources) {
  return timing::predict(recording, gpu, [&](const CallSite& site) {
    const Location place = sources.locate(site);
    return timing::SourceLine{place.file, place.line};
  });
}

Forecast forecast(const SourceFile& file, const NamedExercise& exercise, const std::string& shape,
                  const emulator::GpuModel& gpu, const std::atomic<bool>* cancelled) {
  const std::unique_ptr<Build> built = build({.sources = {file},
                                              .parameters = exercise.parameters,
                                              .include_folders = {fs::absolute(file.path).parent_path()}});
  if (built->failure) return {.obstacle = "it does not build for the emulator"};
  if (!assemble_for(*built, gpu.capability))
    return {.obstacle = fmt::format("it does not build for compute capability {:.1f}", gpu.capability / 10.0)};
  SourceMap sources(*built);
  const BackendOptions options{
      .build = *built, .sources = sources, .cancelled = cancelled, .overlooks_moved_code = true};
  const CaseRecording recorded = record_case(options, exercise, shape, gpu);
  Forecast made{std::nullopt, recorded.scaled_from, recorded.obstacle, sources.texts()};
  if (recorded.recording) made.prediction = predict_with_lines(*recorded.recording, gpu, sources);
  return made;
}

}  // namespace pmpp
