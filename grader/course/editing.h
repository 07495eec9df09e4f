/// @file
/// The learner's file as an editor has it, beside any other editor.
#pragma once

#include "course/workspace.h"

namespace pmpp {

struct WorkText {
  std::string text;
  std::string digest;  ///< of the file's bytes
};

/// Both throw SetupError if the file is missing, or is a link that leads out of the workspace.
WorkText open_work(const Workspace& workspace, const NamedExercise& exercise);

struct Saved {
  WorkText now;
  /// If the file had changed since it was opened, it is left alone, and the new text goes here.
  std::optional<fs::path> set_aside{};
};

/// The file keeps its line endings, its byte-order mark and its permissions.
Saved save_work(const Workspace& workspace, const NamedExercise& exercise, const std::string& text,
                const std::string& digest_when_opened);

/// Whether a path, with its links followed, lies in a folder.
bool lies_within(const fs::path& path, const fs::path& folder);

}  // namespace pmpp
