/// @file
/// A CSV file in which cells can be replaced while every other byte stays as it was.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/text.h"

namespace pmpp::classroom {

using Row = std::vector<std::string>;

class Sheet {
 public:
  /// UTF-16 or any encoding that extends ASCII. Throws SetupError if a quote is never closed.
  Sheet(const std::string& bytes, char separator);

  /// Decoded, unquoted and trimmed.
  const std::vector<Row>& rows() const { return rows_; }
  /// "" beyond the end of a row.
  std::string cell(std::size_t row, std::size_t column) const;
  char separator() const { return separator_; }

  /// `ascii` holds no quote, and may be UTF-8 if the file is. A short row is lengthened.
  void replace(std::size_t row, std::size_t column, const std::string& ascii);
  std::string bytes() const;

 private:
  /// Of `text_`.
  struct Span {
    std::size_t begin;
    std::size_t end;
    auto operator<=>(const Span&) const = default;
  };

  std::size_t end_of_cell(std::size_t begin) const;

  Encoding encoding_;
  std::string text_;
  char separator_;
  std::vector<Row> rows_;
  std::vector<std::vector<Span>> spans_;
  std::map<Span, std::string> edits_;
};

/// A file that a person keeps in a spreadsheet.
struct HeadedSheet {
  Sheet sheet;
  std::size_t header = 0;  ///< its row
};

/// Finds the separator, and the first row that `is_header`, which is given folded cells. Throws a SetupError that
/// starts with the file's name, and says what is `wanted` if there is none.
HeadedSheet read_headed_sheet(const fs::path& file, const std::function<bool(const Row&)>& is_header,
                              const std::string& wanted);

/// Without the apostrophe that `csv_line` may have put in front.
std::string unguarded(const std::string& cell);

/// One line of a new file. Text that a spreadsheet would take for a formula gets an apostrophe in front.
std::string csv_line(const Row& cells, char separator = ',');

/// Excel reads UTF-8 only if it starts with a byte-order mark, so this adds one wherever that would matter.
std::string marked_for_excel(std::string bytes);

}  // namespace pmpp::classroom
