/// @file
/// The file in which a person marks criteria, adds or takes points, and excuses. It is theirs: a run only ever adds to
/// it.
#pragma once

#include "classroom/assignment.h"

namespace pmpp::classroom {

class HandSheet {
 public:
  /// Reads that of the folder `out`, if it has one, and writes nothing. A mistake throws a SetupError with its row.
  HandSheet(const fs::path& out, Assignment& assignment);

  /// The student's own, with those of their group.
  HandMarks marks_of(const Student& student) const;

  /// Makes the file, or gives it the rows and columns that it lacks, and keeps a copy in `state`.
  void complete(const Assignment& assignment) const;

 private:
  std::optional<std::size_t> column_called(const std::string& name) const;
  std::string cell_of(const Row& row, const std::string& column) const;
  /// Nothing if it names nobody.
  std::optional<Subject> subject_of(const Row& row, const std::string& place, const Assignment& assignment,
                                    const Directory& directory) const;
  void read_row(const Row& row, const std::string& place, const Rubric& rubric, HandMarks& marks) const;
  void note_unread_columns(Assignment& assignment) const;

  fs::path file_;
  fs::path copy_;
  char separator_ = ',';
  std::vector<Row> above_;  ///< the header
  Row header_;
  std::vector<Row> rows_;  ///< those that name someone
  bool has_entries_ = false;
  std::map<std::string, HandMarks> of_students_;
  std::map<std::string, HandMarks> of_groups_;
};

}  // namespace pmpp::classroom
