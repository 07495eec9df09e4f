#include "classroom/gradebook/exported.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/errors.h"
#include "base/text.h"
#include "classroom/words.h"

namespace pmpp::classroom {
namespace {

/// "Lab 1" is no part of "Lab 10".
bool is_part_of(const std::string& heading, const std::string& part) {
  const auto joins = [&](std::size_t at) {
    return at > 0 && at < heading.size() && is_digits(heading.substr(at - 1, 2));
  };
  for (std::size_t at = heading.find(part); at != std::string::npos; at = heading.find(part, at + 1)) {
    if (!joins(at) && !joins(at + part.size())) return true;
  }
  return false;
}

/// Only what no encoding could have garbled is compared.
bool are_different_names(const std::string& downloaded, const std::string& exported) {
  const auto is_ascii = [](unsigned char c) { return c < 0x80; };
  const std::string letters = letters_of(downloaded);
  if (exported.empty() || contains(exported, "?") || !std::ranges::all_of(letters + letters_of(exported), is_ascii))
    return false;
  return std::ranges::none_of(words_of(exported), [&](const std::string& word) {
    return word.size() > 1 && !is_digits(word) && contains(letters, word);
  });
}

}  // namespace

ExportedGradebook::ExportedGradebook(const std::string& bytes, std::string name, const std::string& column,
                                     const std::string& title)
    : name_(std::move(name)) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xd0\xcf"))
    reject("this is a workbook or a zip, and --gradebook takes the export. Save it as CSV");
  std::string problem =
      "this is not a gradebook from Canvas or Blackboard, nor a grading worksheet from Moodle, nor a roster with a "
      "header such as Name,Email";
  std::size_t widest = 0;
  for (const char separator : {',', ';', '\t'}) {
    try {
      Sheet sheet(bytes, separator);
      const std::optional<Layout> layout = find_layout(sheet);
      if (!layout || sheet.rows()[layout->header].size() <= widest) continue;
      widest = sheet.rows()[layout->header].size();
      sheet_ = std::move(sheet);
      layout_ = *layout;
    } catch (const SetupError& unreadable) {
      problem = unreadable.what();
    }
  }
  if (widest == 0) reject(problem);
  is_from(Platform::Plain) ? choose_roster_column(column, title) : choose_column(column, title);
  index_rows();
  has_decimal_comma_ = uses_decimal_comma();
}

void ExportedGradebook::reject(const std::string& message) const { throw SetupError(name_ + ": " + message); }

void ExportedGradebook::choose_column(const std::string& column, const std::string& title) {
  const Row& header = sheet_.rows()[layout_.header];
  const std::string wanted = folded(column.empty() ? title : column);
  std::vector<std::size_t> whole;
  std::vector<std::size_t> named;
  std::vector<std::size_t> partial;
  std::string choices;
  for (std::size_t i = 0; i < header.size(); ++i) {
    const std::string heading = folded(header[i]);
    const bool takes_marks = std::ranges::count(layout_.mark_columns, i) > 0;
    // A title such as "Section" must not pick a column that is not for marks.
    if (heading == wanted && (takes_marks || layout_.may_take_marks(sheet_, i))) whole.push_back(i);
    if (!takes_marks) continue;
    if (heading.starts_with(wanted + " (") || heading.starts_with(wanted + " [")) named.push_back(i);
    if (column.empty() || is_part_of(heading, wanted)) partial.push_back(i);
    choices += "\n  " + header[i];
  }
  const std::vector<std::size_t>& found = !whole.empty() ? whole : !named.empty() ? named : partial;
  if (found.size() != 1)
    reject("say with --column which column takes the marks" + (choices.empty() ? "" : ". It has these:" + choices));
  column_ = found[0];
  if (layout_.platform == Platform::Moodle && folded(sheet_.cell(layout_.header, column_ + 1)) == "scale")
    reject("this assignment is graded on a scale, which takes no points. Set its grade type to Point");
}

/// A roster that has no column for these marks gets one.
void ExportedGradebook::choose_roster_column(const std::string& column, const std::string& title) {
  const Row header = sheet_.rows()[layout_.header];
  std::string heading =
      replace_all(replace_all(trim(printable(column.empty() ? title : column)), "\"", "'"), "\n", " ");
  if (heading.find_first_of("=+-@") == 0) heading.insert(0, "'");
  for (column_ = 0; column_ < header.size(); ++column_) {
    if (folded(header[column_]) != folded(heading)) continue;
    if (layout_.may_take_marks(sheet_, column_)) return;
    reject("the column " + heading + " is not one for marks. Name a new one with --column");
  }
  if (column.empty() && !layout_.mark_columns.empty()) {
    column_ = layout_.mark_columns[0];
    return;
  }
  for (const Row& row : sheet_.rows()) column_ = std::max(column_, row.size());
  // The new heading is UTF-8, and so the rest must be.
  sheet_ = Sheet(valid_utf8(Encoding(sheet_.bytes()).narrowed(sheet_.bytes())), sheet_.separator());
  for (std::size_t row = layout_.header; row < sheet_.rows().size(); ++row) {
    if (row == layout_.header || !layout_.id_in(sheet_, row).empty())
      sheet_.replace(row, column_, row == layout_.header ? heading : "");
  }
  sheet_ = Sheet(sheet_.bytes(), sheet_.separator());
}

std::optional<double> ExportedGradebook::maximum() const {
  const std::string text = layout_.maximum_of(sheet_, column_);
  const std::optional<double> maximum = number_in(text);
  if (!maximum && !text.empty())
    reject(fmt::format("cannot read \"{}\" as what {} is out of. Write it as a plain number", text, heading()));
  return maximum > 0 ? maximum : std::nullopt;
}

std::size_t ExportedGradebook::first_mark_column() const {
  return layout_.mark_columns.empty() ? column_ : std::min(column_, layout_.mark_columns[0]);
}

std::string ExportedGradebook::name_in(std::size_t row) const {
  std::string name;
  for (const std::size_t column : layout_.name_columns) name += " " + sheet_.cell(row, column);
  return trim(name);
}

std::vector<std::size_t> ExportedGradebook::telling_columns() const {
  if (is_from(Platform::Plain)) return layout_.roster_columns;
  std::vector<std::size_t> columns(first_mark_column());
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

void ExportedGradebook::index_rows() {
  for (std::size_t row = 0; row < sheet_.rows().size(); ++row) {
    const std::string id = folded(layout_.id_in(sheet_, row));
    if (id.empty()) continue;
    by_id_[id].insert(row);
    for (const std::size_t column : layout_.group_column ? std::vector{*layout_.group_column} : telling_columns())
      spellings_[{column, letters_of(sheet_.cell(row, column))}][folded(sheet_.cell(row, column))].insert(row);
    for (const std::string& name : {id, folded(name_in(row))}) by_any_name_[name].insert(row);
    std::vector<std::string> words = words_of(name_in(row));
    for (std::size_t turn = 0; turn < words.size(); ++turn) {
      by_letters_[std::accumulate(words.begin(), words.end(), std::string())].insert(row);
      std::ranges::rotate(words, words.begin() + 1);
    }
    for (const std::size_t column : telling_columns()) {
      const std::string cell = folded(sheet_.cell(row, column));
      for (const std::string& name : {cell, cell.substr(0, cell.find('@'))}) by_any_name_[name].insert(row);
      if (column == layout_.id_column || std::ranges::count(layout_.name_columns, column) > 0) continue;
      by_cell_[sheet_.cell(row, column)].insert(row);
      if (const std::string letters = letters_of(cell); !letters.empty()) other_cells_.insert(letters);
    }
  }
}

std::set<std::size_t> ExportedGradebook::rows_of_group(const std::string& name) const {
  const std::string letters = letters_of(name);
  std::vector<std::size_t> columns;
  // Under a heading in another language, a group is known by being said of several students.
  if (is_from(Platform::Moodle) && other_cells_.contains(letters)) columns = telling_columns();
  if (layout_.group_column) columns = {*layout_.group_column};
  for (const std::size_t column : columns) {
    if (letters.empty() || std::ranges::count(layout_.name_columns, column) > 0) continue;
    // A file's name may have lost the punctuation that tells two groups apart.
    const auto alike = spellings_.find({column, letters});
    if (alike == spellings_.end()) continue;
    const Index& spellings = alike->second;
    const auto found = spellings.size() == 1 ? spellings.begin() : spellings.find(folded(name));
    if (found != spellings.end() && (layout_.group_column || found->second.size() > 1)) return found->second;
  }
  return {};
}

std::set<std::size_t> ExportedGradebook::rows_known_as(const std::string& text) const {
  for (const Index* index : {&by_id_, &by_any_name_}) {
    if (const auto found = index->find(folded(text)); found != index->end()) return found->second;
  }
  return {};
}

bool ExportedGradebook::is_group(const Student& student) const {
  if (student.owner == Owner::Group) return true;
  const bool may_be_one =
      student.platform == Platform::Moodle ||
      (student.platform == Platform::Plain && is_from(Platform::Plain) && rows_known_as(student.id).empty());
  if (may_be_one && !rows_of_group(student.name).empty()) return true;
  if (student.platform != Platform::Moodle || !is_from(Platform::Moodle)) return false;
  const std::string letters = letters_of(student.name);
  const auto rows = by_id_.find(student.id);
  if (rows == by_id_.end()) return other_cells_.contains(letters);
  const std::size_t row = *rows->second.begin();
  // With blind marking, everyone is called by the word that comes before an id.
  const bool is_blind = (letters + student.id).ends_with(letters_of(sheet_.cell(row, layout_.id_column)));
  const std::string own = letters_of(name_in(row));
  if (is_blind || letters == own) return false;
  // Older versions give each member a folder, with the group's name before their own.
  if (layout_.group_column && (own.empty() || !letters.ends_with(own))) return true;
  return other_cells_.contains(letters) || are_different_names(student.name, name_in(row));
}

std::optional<std::size_t> ExportedGradebook::row_of(const Student& student) const {
  if (student.platform != Platform::Plain && !is_from(Platform::Plain) && !is_from(student.platform))
    reject(fmt::format("this is from {}, but the submissions are from {}", name_of(layout_.platform),
                       name_of(student.platform)));
  if (is_group(student)) return std::nullopt;
  const bool is_anonymous = student.owner == Owner::Anonymous;
  const bool has_a_number = student.platform == Platform::Canvas || student.platform == Platform::Moodle;
  if (is_from(Platform::Plain) && !is_anonymous && (has_a_number || !by_any_name_.contains(folded(student.id)))) {
    // A platform's numbers mean nothing in a roster, and of two with one name neither can be told.
    const auto named = by_letters_.find(letters_of(student.name));
    return named != by_letters_.end() && named->second.size() == 1 ? std::optional(*named->second.begin())
                                                                   : std::nullopt;
  }
  const bool by_id = student.platform != Platform::Plain && is_from(student.platform);
  const Index& index = is_anonymous ? by_cell_ : by_id ? by_id_ : by_any_name_;
  auto found = index.find(is_anonymous ? student.id : folded(student.id));
  // An anonymous id that is all digits could be someone's student number.
  const std::string bare = student.id.substr(student.id.find('_') + 1);
  if (is_anonymous && found == index.end() && !is_digits(bare)) found = index.find(bare);
  if (found == index.end()) return std::nullopt;
  const std::set<std::size_t>& rows = found->second;
  if (rows.size() > 1)
    reject(fmt::format("rows {} and {} could both be {}", *rows.begin() + 1, *++rows.begin() + 1, student.id));
  return *rows.begin();
}

bool ExportedGradebook::uses_decimal_comma() const {
  for (const Row& row : sheet_.rows()) {
    for (std::size_t column = first_mark_column(); column < row.size(); ++column) {
      // With three digits after it, the sign could be either.
      const std::string& cell = row[column];
      const std::size_t sign = cell.find_first_of(".,");
      if (number_in(cell) && sign != std::string::npos && cell.size() - sign != 4) return cell[sign] == ',';
    }
  }
  return sheet_.separator() == ';';
}

void ExportedGradebook::set_mark(std::size_t row, double mark) {
  sheet_.replace(row, column_, replace_all(mark_text(mark), ".", has_decimal_comma_ ? "," : "."));
}

}  // namespace pmpp::classroom
