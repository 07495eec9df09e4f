/// @file
/// GPUs are data files: those that come with the grader, and those that `pmpp calibrate` makes.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/files.h"
#include "emulator/gpu_model.h"

namespace pmpp::timing {

using emulator::GpuModel;

inline constexpr int GPU_FORMAT = 1;
inline constexpr const char* USUAL_GPU = "h100";

/// Where the user's own are kept. Empty if there is no home folder.
fs::path own_gpus_folder();
fs::path own_gpu_file(const std::string& name);
std::vector<std::string> gpu_names();

/// By its name, in any letter case, or by the path of its file. Throws a SetupError that lists the known ones.
GpuModel gpu_named(const std::string& name);
/// Those that come with the grader, by name, whatever files the user has.
std::map<std::string, GpuModel> shipped_gpus();
/// The grader's own USUAL_GPU, whatever files the user has, so that goals are the same on every machine.
const GpuModel& goal_gpu();

/// A text that is not calibrated takes the figures that it lacks from the usual GPU. Throws SetupError if a figure is
/// missing or makes no sense. `source` names the text in messages.
GpuModel parse_gpu(const std::string& json, const std::string& name, const std::string& source);

}  // namespace pmpp::timing
