/// @file
/// Grades a class: a download in, a gradebook and its reports out.
#pragma once

#include "classroom/history/scope.h"
#include "classroom/stages.h"

namespace pmpp::classroom {

struct GradeOptions {
  AssignmentFiles files;
  fs::path out;
  Executor executor{};
  /// Unless given, these are as an earlier run into `out` had them, or else random and false.
  std::optional<std::uint64_t> seed{};
  std::optional<bool> on_gpu{};
  /// Names the GPU that the executor will use, if that can be known here.
  std::function<std::string()> name_gpu = [] { return ""; };
  StageProgress progress = [](Stage, std::size_t, std::size_t) {};
  bool finds_copies = false;

  // For a regrade, which has no submissions.
  Scope scope{};
  bool checks_again = false;  ///< even what has a result
  std::string reason{};       ///< is kept with the changes
};

/// Checks only the files that `out` has no result for, and writes every output afresh.
ClassMarks grade_class(const GradeOptions& options, const Catalog& catalog);

/// What `grade_class` would change. It works on a copy, and leaves `out` as it is.
Changes preview_changes(GradeOptions options, const Catalog& catalog);

}  // namespace pmpp::classroom
