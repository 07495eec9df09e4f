/// @file
/// Points for speed. A file that has passed gets a second task, which times it beside the tuned solution, or
/// predicts its time.
#pragma once

#include "classroom/marks.h"
#include "judge/bench.h"

namespace pmpp::classroom {

inline bool is_timed(const Scheme& scheme) { return scheme.speed > 0 && scheme.weight > 0; }
std::string shape_to_time(const Scheme& scheme, const NamedExercise& exercise);

/// The first exercise whose points for speed need a GPU, or null.
const Scheme* first_measured(const Rubric& rubric);

/// Throws a SetupError, with the rubric's line, if an exercise has points for speed and cannot be timed.
void require_timeable(const Rubric& rubric, const Catalog& catalog);

/// Adds a task for each of the student's files whose time could earn points. Call it once the checks are done.
void plan_timings(StudentMark& student, const Rubric& rubric, const Catalog& catalog, const Journal& journal);

/// What to keep of a run of `bench` on one shape. Throws SetupError if only the tuned solution's time is missing.
Record timing_record(const BenchResult& result);

}  // namespace pmpp::classroom
