/// @file
/// Records what a submission or a program does, line by line, from a build that is not optimised.
#pragma once

#include "inspect/replay/recording.h"
#include "judge/catalog/catalog.h"
#include "judge/run.h"

namespace pmpp {

/// A step is one warp on one line. A longer run is cut to the blocks that matter most.
inline constexpr std::size_t MOST_RECORDED_STEPS = 120'000;

/// Whom to follow. With nothing given, it is the thread that the first finding is about, or else the very first.
struct Focus {
  std::string element{};        ///< such as `c[3][7]`, whose last writer it is
  std::optional<u32> launch{};  ///< from 0
  std::optional<Dim3> block{};
  std::optional<Dim3> thread{};
  /// Whether the other warps and blocks are wanted too, as for a replay.
  bool with_others = false;
  bool for_hopper = false;  ///< as in a Recipe
};

struct Trace {
  std::string exercise{};  ///< these three for a submission
  std::string case_name{};
  std::uint64_t seed = 0;
  std::vector<Finding> findings{};
  SourceTexts sources{};
  inspect::Recording recording{};
  /// The thread that is followed, in each launch in which it is. There is none if no kernel of the user's ran.
  std::vector<inspect::ThreadId> threads{};
  std::optional<std::pair<u32, Index>> element{};  ///< an array of the recording, and the index that it writes
};

/// With no `case_name`, it takes the first required case that fails, or else `small_case`. Throws SetupError if the
/// focus names what there is not.
Trace trace(const SourceFile& submission, const NamedExercise& exercise, const std::string& case_name,
            std::uint64_t seed, const Focus& focus);
/// The program may be run twice. Its output goes to standard error.
Trace trace(RunOptions program, const Focus& focus);

/// Builds what `trace` will need, so that it finds that in the cache.
void prepare_trace(const SourceFile& submission, const NamedExercise& exercise);

/// The first of the required cases that keeps a few warps busy, and has the fewest sizes that are 1 or 2.
std::string small_case(const NamedExercise& exercise);

}  // namespace pmpp
