#include "classroom/prediction.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "classroom/speed.h"
#include "classroom/words.h"
#include "classroom/work/entries.h"
#include "classroom/work/tooling.h"
#include "judge/profile/ladder.h"
#include "timing/gpus.h"

namespace pmpp::classroom {
namespace {

Yardstick predict_yardstick(const Scheme& scheme, const NamedExercise& exercise, const std::string& shape) {
  const emulator::GpuModel gpu = shipped_gpu(scheme.speed_gpu);
  const Forecast made = fs::exists(exercise.solution())
                            ? forecast(read_source(exercise.solution()), exercise, shape, gpu)
                            : Forecast{.obstacle = "there is no such file"};
  if (!made.prediction) {
    throw SetupError(fmt::format("{}: the time of {} cannot be predicted, since {}. Set speed = 0 for {}",
                                 scheme.speed_place, exercise.solution().string(), made.obstacle, exercise.name));
  }
  Yardstick yardstick{made.prediction->microseconds};
  for (const Rung& rung : ladder_for(exercise, shape, gpu)) {
    // Where the inputs fit in a cache, or need not all be read, the reference itself beats the data sheet.
    if (rung.origin == Rung::Origin::DataSheet) yardstick.least = std::min(rung.microseconds, yardstick.reference);
  }
  return yardstick;
}

}  // namespace

emulator::GpuModel shipped_gpu(const std::string& name) {
  std::vector<std::string> names;
  for (const auto& [known, gpu] : timing::shipped_gpus()) {
    if (known == name) return gpu;
    names.push_back(known);
  }
  throw SetupError("speed_gpu must be one of these: " + some_of(names, names.size()));
}

void settle_yardsticks(Rubric& rubric, const Catalog& catalog, const fs::path& file) {
  Json stored = load_entry(file);
  for (Scheme& scheme : rubric.exercises) {
    if (!is_timed(scheme) || scheme.speed_gpu.empty()) continue;
    const NamedExercise& exercise = *catalog.find(scheme.exercise);
    const std::string shape = shape_to_time(scheme, exercise);
    const Tooling tooling = tooling_for(exercise);
    const std::string made_with = tooling.grader + tooling.exercise + tooling.toolkit + solutions_digest(exercise);
    const std::string key = fmt::format("{} {} {}", exercise.name, shape, scheme.speed_gpu);
    if (!stored.contains(key) || (stored[key].at("made_with") != made_with && fs::exists(exercise.solution()))) {
      const auto [reference, least] = predict_yardstick(scheme, exercise, shape);
      stored[key] = {{"made_with", made_with}, {"reference", reference}, {"least", least}};
      store_entry(file, stored);
    }
    scheme.yardstick = {stored[key].at("reference"), stored[key].at("least")};
  }
}

}  // namespace pmpp::classroom
