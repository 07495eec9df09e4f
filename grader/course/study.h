/// @file
/// What every command of a learner's starts from: the exercises, and their progress if they are in a workspace.
#pragma once

#include "course/course.h"
#include "course/paths.h"
#include "judge/catalog/loading.h"

namespace pmpp {

struct Study {
  /// Opens the workspace that the user is in, if there is one.
  Study(Catalog exercises, const Progress::Warn& warn);

  Catalog catalog;  ///< in the order of the path
  std::string path = BY_CHAPTER;
  std::size_t path_length = 0;  ///< the exercises after so many are not on it
  std::optional<Progress> progress{};

  /// Throws a SetupError that says how to make one.
  Workspace workspace() const { return progress ? progress->workspace() : require_workspace(); }
  bool is_on_path(const NamedExercise& exercise) const { return &exercise < catalog.all().data() + path_length; }
  /// As `first_unfinished`, but all of the path comes before any other. It is null outside a workspace too.
  const NamedExercise* unfinished(const NamedExercise* after = nullptr) const;
  /// The one that is named, itself or by the learner's file, or else the first unfinished. Throws SetupError if there
  /// is neither.
  const NamedExercise& named_or_unfinished(const std::string& name) const;
};

struct Hints {
  std::vector<std::string> shown;  ///< as Markdown, from the first
  std::size_t total = 0;
  bool is_remembered = false;  ///< so that the next call shows one more
};

/// The hints up to this number, or for 0 one more than last time.
Hints take_hints(Study& study, const NamedExercise& exercise, int number);

/// Puts the starter back and forgets the hints. If that replaces anything else, the path of a copy of it is returned.
std::optional<fs::path> start_again(Study& study, const NamedExercise& exercise);

}  // namespace pmpp
