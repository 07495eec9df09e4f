/// @file
/// Reads and joins what an instructor gives: the download, the rubric and the exported gradebook, with what
/// earlier runs into the same folder were given.
#pragma once

#include "classroom/people/directory.h"
#include "classroom/people/group_list.h"
#include "classroom/work/hand_ins.h"
#include "classroom/work/last_run.h"

namespace pmpp::classroom {

struct AssignmentFiles {
  fs::path submissions;  ///< empty for the work that the folder already holds
  fs::path rubric{};
  fs::path gradebook{};
  std::string column{};  ///< of the gradebook
  fs::path groups{};
  std::vector<fs::path> past{};  ///< earlier years' work, to look for copies in
};

/// A student by their id, or a group by its name.
struct Subject {
  std::string key;
  bool is_group = false;
};

struct Assignment {
  /// `out` is left out of the download, should it lie within. A rubric or an export that is not given is that of
  /// the last run into `out`. Nothing is written, and any mistake throws SetupError.
  Assignment(AssignmentFiles files, const fs::path& out, const Catalog& catalog);

  /// Of the students as they are now.
  Directory directory() const { return {roster, gradebook ? &*gradebook : nullptr, enrolment}; }
  /// Throws a SetupError that starts with `place` unless exactly one student or group is called so.
  Subject subject_called(const std::string& text, const std::string& place, const Directory& directory) const;

  TemporaryFolder unpacked;
  Rubric rubric;  ///< with its total and its exercises filled in
  std::optional<ExportedGradebook> gradebook;
  Enrolment enrolment;
  Roster roster;                             ///< not empty, and sorted by name
  std::map<std::string, StudentRule> rules;  ///< by a student's id
  std::vector<std::string> remarks;
  std::vector<ListedMember> group_list;
  std::map<std::string, std::string> group_names;  ///< by that name, and by the id that a group's work had, folded
  bool has_unknown_members = false;                ///< some in that list have no row

  // For the next run.
  std::vector<HandIn> hand_ins;
  LastRun run;
};

}  // namespace pmpp::classroom
