/// @file
/// Finds the columns of a platform's export, or of a plain roster. Headers may be translated, so it goes by shape
/// wherever it can.
#pragma once

#include "classroom/gradebook/sheet.h"
#include "classroom/intake/platforms.h"

namespace pmpp::classroom {

struct Layout {
  Platform platform = Platform::Plain;
  std::size_t header = 0;  ///< its row
  std::size_t id_column = 0;
  std::vector<std::size_t> name_columns{};
  std::vector<std::size_t> mark_columns{};  ///< each that could take marks
  std::optional<std::size_t> time_column{};
  std::optional<std::size_t> group_column{};  ///< as far as its heading tells
  std::optional<std::size_t> section_column{};
  /// Of a plain roster: those that say who a student is, the surest first.
  std::vector<std::size_t> roster_columns{};

  /// The id that a download's names hold. "" if this row is not a student's.
  std::string id_in(const Sheet& sheet, std::size_t row) const;
  /// Whether a column that is none of `mark_columns` could be one that the instructor has added for marks.
  bool may_take_marks(const Sheet& sheet, std::size_t column) const;
  /// What a column is out of, as the export spells it. "" if it does not say.
  std::string maximum_of(const Sheet& sheet, std::size_t column) const;
};

/// Whether a heading, folded, is a word for a group.
bool is_group_heading(const std::string& heading);

std::optional<Layout> find_layout(const Sheet& sheet);

}  // namespace pmpp::classroom
