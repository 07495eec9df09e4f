#include "judge/profile/ladder.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/installation.h"
#include "timing/gpus.h"

namespace pmpp {
namespace {

using Origin = Rung::Origin;

constexpr const char* LIBRARY_RUNGS[] = {"library", "PyTorch"};

std::string case_of(const nlohmann::ordered_json& shape) {
  std::string name;
  for (const auto& [key, value] : shape.items())
    name += (name.empty() ? "" : ",") + (value.is_boolean() ? key : key + "=" + value.dump());
  return name;
}

/// The naive solutions are timed with the kernels that test the model.
std::optional<double> naive_microseconds(const NamedExercise& exercise, const std::string& shape,
                                         const emulator::GpuModel& gpu) {
  const auto recorded = nlohmann::json::parse(read_file(library_folder() / (gpu.name + ".kernels.json")));
  const auto path = nlohmann::json::json_pointer("/times") / (exercise.name + ".naive.cu") / shape;
  return recorded.contains(path) ? std::optional(recorded.at(path).get<double>()) : std::nullopt;
}

std::optional<Rung> predicted_rung(const std::string& name, const NamedExercise& exercise, const std::string& shape,
                                   const emulator::GpuModel& gpu, const std::atomic<bool>* cancelled) {
  const fs::path file = exercise.solution(name == "reference" ? "" : "." + name);
  if (!fs::exists(file)) return std::nullopt;
  const std::optional<timing::Prediction> prediction =
      forecast(read_source(file), exercise, shape, gpu, cancelled).prediction;
  return prediction ? std::optional(Rung{name, prediction->microseconds, Origin::Predicted}) : std::nullopt;
}

/// Each input is read once and each output written once, and the arithmetic is that of the plain algorithm.
Rung hardware_limit(const NamedExercise& exercise, const std::string& shape, const emulator::GpuModel& gpu) {
  const CaseArrays arrays = arrays_of(exercise, shape, false);
  const bool on_tensor_cores = std::ranges::count(exercise.goals, Measure::TensorCores, &Goal::measure) > 0;
  const double operations_a_cycle =
      2 * gpu.multiprocessors * (on_tensor_cores ? gpu.rates.tensor_multiply_adds : gpu.rates.float_lanes);
  const double memory = exercise.reads_every_input ? arrays.bytes / gpu.rates.dram_gb_per_s / 1000 : 0;
  const double arithmetic = arrays.operations / operations_a_cycle / gpu.rates.clock_mhz;
  // The link carries both directions at once.
  std::map<bool, double> pinned;
  for (const HostArray& array : arrays.arrays)
    pinned[array.role == Role::Output] += array.is_pinned ? static_cast<double>(array.bytes()) : 0;
  const double link = std::max(pinned[false], pinned[true]) / gpu.rates.pinned_gb_per_s / 1000;
  if (link > std::max(memory, arithmetic)) return {"PCIe's limit", link, Origin::DataSheet};
  if (memory >= arithmetic) return {"memory's limit", memory, Origin::DataSheet};
  return {on_tensor_cores ? "mma's limit" : "arithmetic's limit", arithmetic, Origin::DataSheet};
}

}  // namespace

std::string_view name_of(Origin origin) {
  switch (origin) {
    case Origin::Measured: return "measured";
    case Origin::DataSheet: return "in theory";
    case Origin::Predicted: break;
  }
  return "predicted";
}

std::vector<Rung> measured_rungs(const NamedExercise& exercise, const std::string& shape,
                                 const emulator::GpuModel& gpu) {
  const fs::path file = library_folder() / (gpu.name + ".times.json");
  if (exercise.is_private() || !fs::exists(file)) return {};
  const auto recorded = nlohmann::ordered_json::parse(read_file(file));
  std::vector<Rung> rungs;
  if (const std::optional<double> naive = naive_microseconds(exercise, shape, gpu)) rungs.push_back({"naive", *naive});
  for (const nlohmann::ordered_json& record : recorded.at("results")) {
    if (record.at("exercise") != exercise.name || case_of(record.at("shape")) != shape) continue;
    for (const char* name : {"reference", LIBRARY_RUNGS[0], LIBRARY_RUNGS[1], "tuned"}) {
      if (record.at("times").contains(name)) rungs.push_back({name, record.at("times").at(name).at("microseconds")});
    }
  }
  return rungs;
}

std::vector<Rung> ladder_for(const NamedExercise& exercise, const std::string& shape, const emulator::GpuModel& gpu,
                             const std::atomic<bool>* cancelled) {
  std::vector<Rung> rungs = measured_rungs(exercise, shape, gpu);
  for (const char* name : {"naive", "reference"}) {
    if (std::ranges::count(rungs, name, &Rung::name) > 0) continue;
    if (const std::optional<Rung> rung = predicted_rung(name, exercise, shape, gpu, cancelled)) rungs.push_back(*rung);
  }
  if (const Rung limit = hardware_limit(exercise, shape, gpu); limit.microseconds > 0) rungs.push_back(limit);
  std::ranges::stable_sort(rungs, std::greater(), &Rung::microseconds);
  return rungs;
}

std::optional<double> fast_microseconds(const NamedExercise& exercise, const std::atomic<bool>* cancelled) {
  if (exercise.cases.benchmark.empty()) return std::nullopt;
  const std::string& headline = exercise.cases.benchmark.back();
  std::vector<Rung> rungs = measured_rungs(exercise, headline, timing::goal_gpu());
  std::erase_if(rungs, [](const Rung& rung) {
    return rung.name != "reference" && std::ranges::count(LIBRARY_RUNGS, rung.name) == 0;
  });
  const std::optional<Rung> best = rungs.empty()
                                       ? predicted_rung("reference", exercise, headline, timing::goal_gpu(), cancelled)
                                       : std::ranges::min(rungs, {}, &Rung::microseconds);
  return best ? std::optional(FAST_FACTOR * best->microseconds) : std::nullopt;
}

}  // namespace pmpp
