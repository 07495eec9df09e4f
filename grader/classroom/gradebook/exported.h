/// @file
/// The gradebook that an instructor exported, which is given back with one column filled in.
#pragma once

#include "classroom/gradebook/layout.h"
#include "classroom/marks.h"

namespace pmpp::classroom {

class ExportedGradebook {
 public:
  /// `column` is a heading or a part of one. It may be "" if there is only one to fill, or `title` picks one out.
  /// Throws a SetupError that starts with `name`.
  ExportedGradebook(const std::string& bytes, std::string name, const std::string& column, const std::string& title);

  std::optional<double> maximum() const;

  /// Finds each student's row, and adds those who handed nothing in. With `needs_times` it reads Moodle's times of
  /// submission. Throws SetupError if the gradebook is not this class's.
  void enrol(Roster& roster, bool needs_times);

  /// Adds remarks to `marks` on who has no row, and on whose earlier mark stays. A cell with no new mark is left alone.
  std::string filled(ClassMarks& marks);

 private:
  [[noreturn]] void reject(const std::string& message) const;
  void choose_column(const std::string& column, const std::string& title);
  std::optional<std::size_t> row_of(const Student& student, Platform platform) const;
  /// The columns before it say who a student is.
  std::size_t first_mark_column() const;
  std::string name_in(std::size_t row) const;
  Time time_of(std::size_t row) const;
  bool uses_decimal_comma() const;

  std::string name_;
  Sheet sheet_{"", ','};
  Layout layout_;
  std::size_t column_ = 0;
  std::map<std::string, std::size_t> rows_;  ///< by a student's id
};

}  // namespace pmpp::classroom
