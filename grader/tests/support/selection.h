/// @file
/// Which exercises a run tests. PMPP_ONLY=bfs,components names some, and then each of their files is tried.
#pragma once

#include "tests/support/harness.h"

namespace pmpp::test {

bool is_chosen(const NamedExercise& one);
/// In the order of the book.
const std::vector<NamedExercise>& chosen_exercises();

/// Whether this is a run of the full suite, or of named exercises.
bool is_thorough();

/// For a test that compiles several files of each exercise: a chosen one, and unless the run is thorough, one of
/// every `step`. Tests with another `turn` get others.
bool is_sampled(const NamedExercise& one, int step, int turn = 0);

}  // namespace pmpp::test
