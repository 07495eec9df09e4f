/// @file
/// Points for speed with no GPU: a file's predicted time is set against the reference solution's.
#pragma once

#include "classroom/rubric.h"
#include "emulator/gpu_model.h"

namespace pmpp::classroom {

/// Nine predictions in ten are within this factor of the measured time. See docs/timing.md.
inline constexpr double PREDICTION_ERROR = 1.6;

/// One that comes with the grader, whatever files the user has, so that it is the same on every machine. Throws a
/// SetupError that lists them.
emulator::GpuModel shipped_gpu(const std::string& name);

/// Gives each exercise with points for a predicted time its yardstick. They are kept in `file`, which also serves where
/// there is no solution, as in a bundle. Throws SetupError, with the rubric's line, if one cannot be had.
void settle_yardsticks(Rubric& rubric, const Catalog& catalog, const fs::path& file);

}  // namespace pmpp::classroom
