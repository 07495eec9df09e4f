/// @file
/// The gradebook that an instructor exported, which is given back with one column filled in.
#pragma once

#include "classroom/gradebook/layout.h"

namespace pmpp::classroom {

class ExportedGradebook {
 public:
  /// `column` is a heading or a part of one. It may be "" if there is only one to fill, or `title` picks one out.
  /// Here and below, a SetupError starts with `name`.
  ExportedGradebook(const std::string& bytes, std::string name, const std::string& column, const std::string& title);

  const std::string& name() const { return name_; }
  const Sheet& sheet() const { return sheet_; }
  const Layout& layout() const { return layout_; }
  /// Of the column that takes the marks.
  std::string heading() const { return sheet_.cell(layout_.header, column_); }
  std::optional<double> maximum() const;
  /// The columns before it say who a student is.
  std::size_t first_mark_column() const;

  /// A group has none. Throws SetupError if two rows fit, or the student comes from another platform.
  std::optional<std::size_t> row_of(const Student& student) const;
  /// Moodle gives a group's id in the place of a participant's, and only the names tell which it is.
  bool is_group(const Student& student) const;

  /// The rows of the members of a group, if the export names it.
  std::set<std::size_t> rows_of_group(const std::string& name) const;
  /// Those that hold this as an id, a login or an address.
  std::set<std::size_t> rows_known_as(const std::string& text) const;
  /// Whether it is the platform's own, so that its ids are those of a download from there.
  bool is_from(Platform platform) const { return layout_.platform == platform; }

  std::string name_in(std::size_t row) const;
  std::string mark_in(std::size_t row) const { return sheet_.cell(row, column_); }
  void set_mark(std::size_t row, double mark);
  void set_word(std::size_t row, const std::string& ascii) { sheet_.replace(row, column_, ascii); }

  [[noreturn]] void reject(const std::string& message) const;

 private:
  using Index = std::map<std::string, std::set<std::size_t>>;

  void choose_column(const std::string& column, const std::string& title);
  void choose_roster_column(const std::string& column, const std::string& title);
  /// Those that say who a student is.
  std::vector<std::size_t> telling_columns() const;
  void index_rows();
  bool uses_decimal_comma() const;

  std::string name_;
  Sheet sheet_{"", ','};
  Layout layout_;
  std::size_t column_ = 0;
  bool has_decimal_comma_ = false;
  Index by_id_;        ///< folded
  Index by_any_name_;  ///< an id, a login, an address or a name, folded
  Index by_cell_;      ///< just as it is, since the case of an anonymous id matters
  Index by_letters_;   ///< of a name, from whichever of its words
  /// For a column that may name groups, and the letters of a cell: the rows that have each spelling of it, folded.
  std::map<std::pair<std::size_t, std::string>, Index> spellings_;
  std::set<std::string> other_cells_;  ///< the letters of what is said of a student besides the id and the name
};

}  // namespace pmpp::classroom
