/// @file
/// Joins those who handed in to the rows of an export.
#pragma once

#include "classroom/gradebook/exported.h"

namespace pmpp::classroom {

struct Enrolment {
  std::map<std::string, std::size_t> rows;  ///< by a student's id
  /// What the platform itself puts in a cell that has no mark, folded.
  std::set<std::string> placeholders;
  /// The names in Canvas's download that are not their rows', as a group's is not, by their ids.
  std::map<std::string, std::string> canvas_groups{};
};

/// When the work in a row of Moodle's worksheet was handed in. Throws SetupError if that cannot be read.
Time time_of(std::size_t row, const ExportedGradebook& gradebook);

/// Finds each student's row, adds those who handed nothing in, and takes from the export their names, their own
/// deadlines and, with `needs_times`, Moodle's times of submission. Throws SetupError if it is not this class's.
Enrolment enrol(Roster& roster, const ExportedGradebook& gradebook, bool needs_times);

}  // namespace pmpp::classroom
