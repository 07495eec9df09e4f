/// @file
/// The workbook's own files, each graded once however many tests ask about it.
#pragma once

#include "tests/support/selection.h"

namespace pmpp::test {

/// The result on the emulator with SEED. It may be called from several threads.
const Result& graded(const fs::path& file);

/// The solutions of this variant that the chosen exercises have, in the order of the book.
std::vector<fs::path> solutions_of(const std::string& variant);

/// The files of tests/submissions that belong to the chosen exercises, those of its folder `full` too.
std::vector<fs::path> submissions();

/// Its starter is a whole solution with faults in it.
inline bool is_repair(const NamedExercise& one) { return one.name.starts_with("fix_"); }

/// Whether a goal's figure is a count of instructions, which each version of nvcc makes a little different.
bool counts_instructions(const GoalResult& goal);

/// Whether a goal is met, or missed, by so much that neither a compiler nor a detail of the code could tip it.
bool is_clearly_met(const GoalResult& goal);
bool is_clearly_missed(const GoalResult& goal);

}  // namespace pmpp::test
