/// @file
/// Where a learner stands, and which exercise comes next.
#pragma once

#include "course/progress.h"
#include "judge/compile/recipe.h"

namespace pmpp {

enum class Standing : std::uint8_t {
  New,          ///< still the starter
  Edited,       ///< changed since it was last checked
  Failing,      ///< at its last check
  Unsupported,  ///< at its last check
  Passed,       ///< and misses a goal
  Done,         ///< passed, with every goal
};

/// As `list` spells it.
std::string_view name_of(Standing standing);
/// Nothing if the exercise has gained the goal since the last check.
std::optional<bool> has_met(const Record& record, const Goal& goal);
Standing standing_of(const Progress& progress, const NamedExercise& exercise);
/// Whether it is done, and its text as it is now was predicted to be fast. Nothing if that text has no prediction.
std::optional<bool> is_fast(const Progress& progress, const NamedExercise& exercise);
/// A missed goal does not hold a learner back.
inline bool is_finished(Standing standing) { return standing == Standing::Passed || standing == Standing::Done; }

/// The first in the catalog's order, or the first beyond `after`, going round to the start. Null if no other is left.
const NamedExercise* first_unfinished(const Catalog& catalog, const Progress& progress,
                                      const NamedExercise* after = nullptr);

/// The learner's file. If it is missing, the SetupError says how to get it.
SourceFile read_work(const Workspace& workspace, const NamedExercise& exercise);
/// Whether this is the learner's file for the exercise, by any of its names.
bool is_work(const Workspace& workspace, const NamedExercise& exercise, const fs::path& file);

/// Notes the result of checking the learner's file. A pass counts only if every case was tried.
void record_check(Progress& progress, const NamedExercise& exercise, const SourceFile& source, const Result& result,
                  bool tried_all_cases);

}  // namespace pmpp
