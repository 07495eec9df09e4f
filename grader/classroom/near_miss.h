/// @file
/// Partial credit by output. A file that has failed gets a second task, which weighs how much of its output is right.
#pragma once

#include "classroom/marks.h"

namespace pmpp::classroom {

/// What the starter is called in its task. No student's file has this path, since those with a dot in front are left
/// out.
inline constexpr const char* STARTER_FILE = ".starter.cu";

/// The task that weighs an exercise's starter, once for the class.
std::string starter_task(const std::string& exercise);

/// Adds a task for each of the student's files that could earn such credit. Call it once the checks are done.
void plan_weighings(StudentMark& student, const Rubric& rubric, const Catalog& catalog, const Journal& journal);

}  // namespace pmpp::classroom
