/// @file
/// A reference solution without one of its barriers or bounds guards. All the mutants of a file are in one build.
#pragma once

#include "judge/compile/build.h"
#include "tests/support/harness.h"

namespace pmpp::test {

struct Mutant {
  std::string line;     ///< of the reference, trimmed
  std::string removed;  ///< the barrier, or the comparison with a size
  bool is_barrier = false;
};

/// The text to build. A guard compares with 0, with a parameter of `solve`, or with one of the usual names for a size.
std::string with_mutants(const NamedExercise& one, std::vector<Mutant>& mutants);

/// For the runs of that build from now on.
void choose_mutant(Build& built, std::size_t number);

}  // namespace pmpp::test
