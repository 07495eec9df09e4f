/// @file
/// How near a file that fails comes to being right, for partial credit. It is never a verdict.
#pragma once

#include "judge/compile/build.h"
#include "judge/trial.h"

namespace pmpp {

/// A fault that a check names, in two ways, of which an edit elsewhere in the file leaves at least one as it is.
struct NamedFault {
  std::string message;
  std::string line;  ///< the text of its first one, trimmed

  bool is_like(const NamedFault& other) const {
    return message == other.message || (!line.empty() && line == other.line);
  }
};

struct Closeness {
  /// From 0 to 1: the share of the output that is right when faults are overlooked, as a mean over the cases.
  double right = 0;
  std::vector<NamedFault> faults{};  ///< all that the required cases show, and not only the first
};

/// Runs every case of the emulator's with a block's warps in step, stray reads giving 0 and stray writes dropped.
/// A right value counts only if it took work: not if it is the output's commonest, or an input's at the same index.
/// Work that the host did counts for nothing.
Closeness closeness_of(const Build& build, const NamedExercise& exercise, std::uint64_t seed);

/// What a file has gained on its starter, from 0 to 1. A starter that is mostly right already is a program to repair,
/// and then only the share of its faults that are gone counts.
double gain_over(const Closeness& starter, const Closeness& file);

}  // namespace pmpp
