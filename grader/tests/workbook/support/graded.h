/// @file
/// The workbook's own files, each graded once however many tests ask about it.
#pragma once

#include "tests/support/harness.h"

namespace pmpp::test {

/// The result on the emulator with SEED. It may be called from several threads.
const Result& graded(const fs::path& file);

/// The solutions of this variant that exist, in the order of the book. There must be some.
std::vector<fs::path> solutions_of(const std::string& variant);

/// Whether a goal's figure is a count of instructions, which each version of nvcc makes a little different.
bool counts_instructions(const GoalResult& goal);

/// Whether a goal is met, or missed, by so much that neither a compiler nor a detail of the code could tip it.
bool is_clearly_met(const GoalResult& goal);
bool is_clearly_missed(const GoalResult& goal);

}  // namespace pmpp::test
