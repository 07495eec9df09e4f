#include "classroom/gradebook/layout.h"

#include <algorithm>

#include "base/text.h"
#include "classroom/words.h"

namespace pmpp::classroom {
namespace {

/// People put a title, and Excel its `sep=;`, above the header.
constexpr std::size_t ROWS_TO_SEARCH = 10;

template <class Fits>
std::vector<std::size_t> columns_where(const Row& header, const Fits& fits) {
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (fits(folded(header[i]))) columns.push_back(i);
  }
  return columns;
}

std::optional<std::size_t> column_called(const Row& header, std::string_view name) {
  const auto columns = columns_where(header, [&](const std::string& cell) { return cell == name; });
  return columns.empty() ? std::nullopt : std::optional(columns[0]);
}

std::optional<std::size_t> column_called_any(const Row& header, std::initializer_list<std::string_view> names) {
  const auto columns =
      columns_where(header, [&](const std::string& cell) { return std::ranges::count(names, letters_of(cell)) > 0; });
  return columns.empty() ? std::nullopt : std::optional(columns[0]);
}

/// The digits of "Participant 17", in any language.
std::string participant_in(const std::string& cell) {
  const std::size_t digits = cell.find_first_of("0123456789");
  return digits != std::string::npos && digits > 0 && is_digits(cell.substr(digits)) ? cell.substr(digits) : "";
}

std::optional<Layout> canvas_layout(const Sheet& sheet, std::size_t row) {
  const Row& header = sheet.rows()[row];
  Layout layout{
      Platform::Canvas, row, column_called(header, "id").value_or(1), {column_called(header, "student").value_or(0)}};
  const auto last_name = column_called(header, "lastname");
  const auto first_name = column_called(header, "firstname");
  if (last_name && first_name) layout.name_columns = {*first_name, *last_name};
  layout.mark_columns = columns_where(header, [](const std::string& cell) {
    return cell.ends_with(')') && is_digits(between(cell.substr(std::min(cell.rfind('('), cell.size())), "(", ")"));
  });
  const bool is_named = column_called(header, "id") && column_called(header, "student") &&
                        (column_called(header, "section") || !layout.mark_columns.empty());
  return is_named || (header.size() > 2 && !layout.mark_columns.empty()) ? std::optional(layout) : std::nullopt;
}

std::optional<Layout> blackboard_layout(const Sheet& sheet, std::size_t row) {
  const Row& header = sheet.rows()[row];
  Layout layout{Platform::Blackboard, row, column_called(header, "username").value_or(2), {1, 0}};
  layout.mark_columns = columns_where(header, [](const std::string& cell) {
    return contains(cell, "|") && is_digits(trim(cell.substr(cell.rfind('|') + 1)));
  });
  return header.size() > 1 && !layout.mark_columns.empty() ? std::optional(layout) : std::nullopt;
}

/// The maximum is the one number that every student shares, and the grade comes just before it.
std::optional<std::size_t> moodle_grade_column(const Sheet& sheet, const Layout& layout, std::size_t first_student) {
  for (std::size_t column = sheet.rows()[layout.header].size() - 1; column > 1; --column) {
    const std::optional<double> number = number_in(sheet.cell(first_student, column));
    bool is_shared = number > 0;
    for (std::size_t row = first_student; is_shared && row < sheet.rows().size(); ++row)
      is_shared = layout.id_in(sheet, row).empty() || number_in(sheet.cell(row, column)) == number;
    if (is_shared) return column - 1;
  }
  return std::nullopt;
}

std::optional<Layout> moodle_layout(const Sheet& sheet, std::size_t row) {
  const Row& header = sheet.rows()[row];
  Layout layout{Platform::Moodle,
                row,
                column_called(header, "identifier").value_or(0),
                {column_called(header, "full name").value_or(1)}};
  std::size_t first = row + 1;
  while (first < sheet.rows().size() && sheet.cell(first, layout.id_column).empty()) ++first;
  if (header.size() < 3 || header[2].empty() || first == sheet.rows().size() || layout.id_in(sheet, first).empty())
    return std::nullopt;
  // With blind marking there are no names.
  if (layout.name_columns[0] == column_called(header, "status")) layout.name_columns.clear();
  const std::optional<std::size_t> named = column_called(header, "grade");
  if (const auto grade = named ? named : moodle_grade_column(sheet, layout, first)) layout.mark_columns = {*grade};
  layout.time_column = column_called(header, "last modified (submission)");
  return layout;
}

/// Names and addresses, as anyone might type them.
std::optional<Layout> roster_layout(const Sheet& sheet, std::size_t row) {
  const Row& header = sheet.rows()[row];
  const auto has_address = [](const std::string& cell) { return contains(cell, "@"); };
  if (std::ranges::any_of(header, has_address)) return std::nullopt;
  std::optional<std::size_t> address = column_called_any(header, {"email", "emailaddress", "mail"});
  if (!address && row + 1 < sheet.rows().size()) {
    const std::vector<std::size_t> found = columns_where(sheet.rows()[row + 1], has_address);
    if (!found.empty() && !sheet.cell(row, found[0]).empty()) address = found[0];
  }
  Layout layout{Platform::Plain, row};
  const auto first = column_called_any(header, {"firstname", "first", "givenname", "forename"});
  const auto last = column_called_any(header, {"lastname", "last", "surname", "familyname"});
  const auto name = column_called_any(header, {"name", "fullname", "student", "studentname"});
  const auto login = column_called_any(header, {"username", "login", "loginid", "netid", "github"});
  const auto number = column_called_any(header, {"id", "studentid", "studentnumber", "idnumber"});
  if (first && (last || name)) {
    layout.name_columns = {*first, last ? *last : *name};
  } else if (name) {
    layout.name_columns = {*name};
  } else if (address && header.size() == 2 && !login && !number) {
    layout.name_columns = {1 - *address};
  }
  if (!address && !login && layout.name_columns.empty()) return std::nullopt;
  for (const std::optional<std::size_t>& column : {address, login, number}) {
    if (column) layout.roster_columns.push_back(*column);
  }
  layout.id_column = layout.roster_columns.empty() ? layout.name_columns[0] : layout.roster_columns[0];
  if (const auto marks = column_called_any(header, {"mark", "grade", "score", "points"}))
    layout.mark_columns = {*marks};
  return layout;
}

/// A roster's first cell may read like Moodle's too, as "Student 017" and "s17" do.
std::optional<Layout> sure_moodle_layout(const Sheet& sheet, std::size_t row) {
  constexpr std::size_t SHORTEST_WORD = 4;
  const std::optional<Layout> layout = moodle_layout(sheet, row);
  if (!layout || layout->mark_columns.empty()) return std::nullopt;
  if (column_called_any({sheet.cell(row, layout->id_column)}, {"name", "fullname", "student", "username", "login"}))
    return std::nullopt;
  while (layout->id_in(sheet, row).empty()) ++row;
  return sheet.cell(row, layout->id_column).size() >= layout->id_in(sheet, row).size() + SHORTEST_WORD ? layout
                                                                                                       : std::nullopt;
}

}  // namespace

bool is_group_heading(const std::string& heading) {
  static const std::set<std::string> WORDS = {"group", "groupname", "team",   "teamname", "groep",  "groupe",
                                              "grupa", "grupo",     "grupp",  "gruppe",   "gruppo", "grup",
                                              "ryhma", "skupina",   "группа", "小组",     "群組",   "그룹"};
  return WORDS.contains(letters_of(heading)) || heading == "グループ";
}

std::string Layout::id_in(const Sheet& sheet, std::size_t row) const {
  if (platform == Platform::Plain && row > header) {
    std::string name;
    for (const std::size_t column : roster_columns) {
      if (!sheet.cell(row, column).empty()) return sheet.cell(row, column);
    }
    for (const std::size_t column : name_columns) name += " " + sheet.cell(row, column);
    return trim(name);
  }
  std::string cell = row > header ? sheet.cell(row, id_column) : "";
  if (platform == Platform::Moodle) return participant_in(cell);
  // A spreadsheet may have given a number decimals.
  const std::size_t point = std::min(cell.find_first_of(".,"), cell.size());
  if (platform == Platform::Canvas && number_in(cell) == number_in(cell.substr(0, point)) && number_in(cell))
    cell.erase(point);
  return cell;
}

bool Layout::may_take_marks(const Sheet& sheet, std::size_t column) const {
  const bool is_new = platform == Platform::Plain ? std::ranges::count(roster_columns, column) == 0 &&
                                                        column != group_column && column != section_column
                                                  : mark_columns.empty() || column > mark_columns.front();
  if (!is_new || column == id_column || std::ranges::count(name_columns, column) > 0) return false;
  // Canvas writes "(read only)" above its totals.
  for (std::size_t row = header + 1; row < sheet.rows().size() && id_in(sheet, row).empty(); ++row) {
    if (sheet.cell(row, column).starts_with('(')) return false;
  }
  return true;
}

std::string Layout::maximum_of(const Sheet& sheet, std::size_t column) const {
  if (platform == Platform::Plain) return "";
  if (platform == Platform::Blackboard) {
    const std::string heading = sheet.cell(header, column);
    const std::string points = between(heading.substr(std::min(heading.rfind('['), heading.size())), "[", "]");
    const std::string rest = points.substr(std::min(points.find_first_of("0123456789"), points.size()));
    return rest.substr(0, rest.find(' '));
  }
  // Moodle gives it in each student's row, and Canvas in a row above theirs.
  const bool is_moodle = platform == Platform::Moodle;
  const std::optional<std::size_t> named = column_called(sheet.rows()[header], "maximum grade");
  std::string garbled;
  for (std::size_t row = header + 1; row < sheet.rows().size(); ++row) {
    const bool is_student = !id_in(sheet, row).empty();
    if (is_student && !is_moodle) break;
    const std::string cell = sheet.cell(row, is_moodle ? named.value_or(column + 1) : column);
    if (number_in(cell) && is_student == is_moodle) return cell;
    if (cell.find_first_of("0123456789#") != std::string::npos && (named || !is_moodle)) garbled = cell;
  }
  return garbled;
}

std::optional<Layout> find_layout(const Sheet& sheet) {
  // The least distinct come last.
  for (const auto recognise : {blackboard_layout, canvas_layout, sure_moodle_layout, roster_layout, moodle_layout}) {
    for (std::size_t row = 0; row < std::min(ROWS_TO_SEARCH, sheet.rows().size()); ++row) {
      std::optional<Layout> layout = recognise(sheet, row);
      if (!layout) continue;
      const std::vector<std::size_t> groups = columns_where(sheet.rows()[row], is_group_heading);
      if (!groups.empty()) layout->group_column = groups[0];
      layout->section_column = column_called_any(sheet.rows()[row], {"section", "sections"});
      return layout;
    }
  }
  return std::nullopt;
}

}  // namespace pmpp::classroom
