/// @file
/// Makes a workspace outside the repository, or brings one up to date.
#pragma once

#include "course/workspace.h"

namespace pmpp {

struct InitReport {
  Workspace workspace;
  bool is_new = false;
  std::string first_chapter{};  ///< of the path
  /// Whether the workspace's `pmpp` starts the grader. It does not if something else had that name.
  bool has_script = false;
  // Files, by their paths within the workspace.
  std::vector<std::string> added{};
  std::vector<std::string> updated{};  ///< the learner had not changed them, and the workbook has
  std::vector<std::string> kept{};     ///< both have changed them
};

/// The folder of the workspace that the user is in. Throws SetupError unless `init_workspace` made that.
fs::path folder_to_update();

/// Copies the chapters, the manual and the starters, and no solution. A file is replaced only if it is still as an
/// earlier call wrote it. Throws SetupError if the folder lies within the workbook, or was made by a newer version.
/// `path_name` gives the order in which to take the exercises. If it is empty, the order stays as it is.
InitReport init_workspace(Catalog catalog, const fs::path& folder, const std::string& path_name);

}  // namespace pmpp
