/// @file
/// Reads and joins what an instructor gives: the download, the rubric and the exported gradebook.
#pragma once

#include "classroom/gradebook/exported.h"

namespace pmpp::classroom {

struct AssignmentFiles {
  fs::path submissions;
  fs::path rubric{};
  fs::path gradebook{};
  std::string column{};  ///< of the gradebook
};

struct Assignment {
  /// `out` is left out of the download, should it lie within. Any mistake throws SetupError, before any work is done.
  Assignment(const AssignmentFiles& files, const fs::path& out, const Catalog& catalog);

  TemporaryFolder unpacked;
  Rubric rubric;  ///< with its total and its exercises filled in
  std::optional<ExportedGradebook> gradebook;
  Roster roster;                             ///< not empty, and sorted by name
  std::map<std::string, StudentRule> rules;  ///< by a student's id
  std::vector<std::string> remarks;
};

}  // namespace pmpp::classroom
