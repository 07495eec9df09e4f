/// @file
/// Takes planned students through all their tasks: the checks, and then what their results call for.
#pragma once

#include "classroom/marks.h"
#include "classroom/work/executors.h"

namespace pmpp::classroom {

enum class Stage : std::uint8_t { Checking, Weighing, Timing };

/// Hears how many of a stage's files are done, those of earlier runs included, and how many there are.
using StageProgress = std::function<void(Stage, std::size_t, std::size_t)>;

/// Does only what the journal has no result for, or with `again` all that is not frozen. Equal files are checked once.
void run_stages(std::vector<StudentMark>& students, const Planning& planning, const Executor& executor,
                const StageProgress& progress, bool again = false);

}  // namespace pmpp::classroom
