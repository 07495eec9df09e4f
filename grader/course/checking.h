/// @file
/// From what a learner asks for to the files that are checked or timed, and the progress that this earns.
#pragma once

#include "course/study.h"
#include "judge/check.h"

namespace pmpp {

struct CheckRequest {
  std::vector<std::string> targets{};  ///< each as for `find_targets`
  std::string exercise{};              ///< of files that are not named after one
  DeviceChoice device = DeviceChoice::Auto;
  std::optional<std::uint64_t> seed{};
  std::string only_case{};
  std::optional<Seconds> timeout{};
  bool shows_output = false;
  std::optional<bool> for_hopper{};
};

/// What the judge is given. The seed is random unless the request has one.
CheckOptions options_for(const CheckRequest& request);

struct FileToCheck {
  const NamedExercise& exercise;
  SourceFile source;
  bool is_work = false;  ///< the learner's own, in their workspace
  std::string command;   ///< the start of the one that checks or times this file alone
};

/// The learner's own file for an exercise.
FileToCheck work_to_check(const Study& study, const NamedExercise& exercise);
/// With no target, that is the first unfinished exercise, and nothing once all are finished.
std::vector<FileToCheck> files_to_check(const Study& study, const CheckRequest& request);
/// With no target, that is the first unfinished exercise, or else the last.
std::vector<FileToCheck> files_to_time(const Study& study, const CheckRequest& request);
/// The same, but the learner's own are known as such.
std::vector<FileToCheck> files_to_profile(const Study& study, const CheckRequest& request);

/// Grades it, and notes the result if it is the learner's own.
Result check_file(Study& study, const FileToCheck& file, const CheckOptions& options);

}  // namespace pmpp
