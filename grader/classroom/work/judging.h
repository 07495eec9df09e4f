/// @file
/// Calls the judge on a task whose texts lie in the current folder, and keeps what a mark needs of its result.
#pragma once

#include "classroom/work/task.h"

namespace pmpp::classroom {

// Each throws SetupError if what went wrong is not the file's own doing.

// These three confine nothing themselves, and so are for a ward.
/// Its reports say nothing of a hidden case but that one failed.
std::pair<Record, Reports> check_task(const Task& task, const NamedExercise& exercise, const CheckOptions& options);
std::pair<Record, Reports> weigh_task(const Task& task, const NamedExercise& exercise, const CheckOptions& options);
std::pair<Record, Reports> predict_task(const Task& task, const NamedExercise& exercise, const CheckOptions& options);

std::pair<Record, Reports> time_task(const Task& task, const NamedExercise& exercise, CheckOptions options);

}  // namespace pmpp::classroom
