#include "classroom/hand/hand_sheet.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/storage.h"
#include "classroom/hand/cells.h"
#include "classroom/words.h"

namespace pmpp::classroom {
namespace {

/// These say whose a row is, and the criteria follow them.
constexpr std::size_t NAMING_COLUMNS = 3;

std::string heading_of(const Criterion& criterion) {
  return fmt::format("{} (of {})", criterion.name, mark_text(criterion.points));
}

/// Without what it is out of.
std::string name_in_heading(const std::string& heading) {
  const std::string whole = folded(heading);
  return trim(whole.substr(0, whole.rfind("(of ")));
}

Row wanted_headings(const Rubric& rubric) {
  Row headings(HAND_COLUMNS.begin(), HAND_COLUMNS.end());
  auto place = headings.begin() + NAMING_COLUMNS;
  for (const Criterion& criterion : rubric.criteria) place = headings.insert(place, heading_of(criterion)) + 1;
  return headings;
}

void note_workbook(const fs::path& file, std::vector<std::string>& remarks) {
  for (const char* ending : {".xlsx", ".xls", ".ods", ".numbers"}) {
    const fs::path workbook = fs::path(file).replace_extension(ending);
    if (fs::exists(workbook) && fs::last_write_time(workbook) > fs::last_write_time(file))
      remarks.push_back(fmt::format("{} is newer than {}, but only the CSV file counts. Save it as that.",
                                    workbook.string(), HAND_MARKS_FILE));
  }
}

}  // namespace

HandSheet::HandSheet(const fs::path& out, Assignment& assignment)
    : file_(out / HAND_MARKS_FILE), copy_(out / "state" / HAND_MARKS_FILE) {
  if (!fs::exists(file_) && fs::exists(copy_)) {
    throw SetupError(fmt::format("{} is gone, and its marks would be lost. Put it back from {}, or delete that too.",
                                 file_.string(), copy_.string()));
  }
  if (!fs::exists(file_)) return;
  const auto is_header = [](const Row& row) {
    const auto has = [&](const char* heading) { return std::ranges::count(row, heading) > 0; };
    return row.size() > 1 && (has("id") || has("name"));
  };
  const HeadedSheet table =
      read_headed_sheet(file_, is_header,
                        "its header is missing, with the columns ID and Name" +
                            (fs::exists(copy_) ? ". The last run left a copy in " + copy_.string() : ""));
  std::vector<Row> rows = table.sheet.rows();
  for (Row& row : rows) std::ranges::transform(row, row.begin(), unguarded);
  separator_ = table.sheet.separator();
  above_.assign(rows.begin(), rows.begin() + table.header);
  header_ = rows[table.header];
  // Such a line is an order to Excel, and only at the very start.
  std::erase_if(above_, [](const Row& row) { return row[0].starts_with("sep="); });

  const Directory directory = assignment.directory();
  for (std::size_t i = table.header + 1; i < rows.size(); ++i) {
    const std::string place = fmt::format("{}, row {}", file_.string(), i + 1);
    const Row& row = rows[i];
    bool has_entry = false;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const bool names =
          column == column_called("ID") || column == column_called("Name") || column == column_called("Group");
      has_entry |= !names && !row[column].empty();
      if (column >= header_.size() && !row[column].empty())
        throw SetupError(fmt::format("{}: \"{}\" has no column. Put text that holds a {} in quotes", place, row[column],
                                     separator_));
    }
    has_entries_ |= has_entry;
    const std::optional<Subject> subject = subject_of(row, place, assignment, directory);
    if (!subject && has_entry) {
      throw SetupError(
          fmt::format("{}: \"{}\" is nobody in this class. Correct the row or delete it. If names have lost "
                      "their letters, save the file as CSV UTF-8.",
                      place, trim(cell_of(row, "ID") + " " + cell_of(row, "Name") + " " + cell_of(row, "Group"))));
    }
    if (!subject) continue;
    rows_.push_back(row);
    read_row(row, place, assignment.rubric, (subject->is_group ? of_groups_ : of_students_)[subject->key]);
  }
  if (!has_entries_ && fs::exists(copy_))
    assignment.remarks.push_back(
        fmt::format("{} no longer has any entries. Those that it had are in {}.", HAND_MARKS_FILE, copy_.string()));
  note_unread_columns(assignment);
  note_workbook(file_, assignment.remarks);
}

std::optional<std::size_t> HandSheet::column_called(const std::string& name) const {
  const auto found = std::ranges::find(header_, folded(name), name_in_heading);
  return found != header_.end() ? std::optional<std::size_t>(found - header_.begin()) : std::nullopt;
}

std::string HandSheet::cell_of(const Row& row, const std::string& column) const {
  const std::optional<std::size_t> found = column_called(column);
  return found && *found < row.size() ? row[*found] : "";
}

std::optional<Subject> HandSheet::subject_of(const Row& row, const std::string& place, const Assignment& assignment,
                                             const Directory& directory) const {
  const std::string name = cell_of(row, "Name");
  if (cell_of(row, "ID").empty() && name.empty()) {
    const auto group = assignment.group_names.find(folded(cell_of(row, "Group")));
    return group != assignment.group_names.end() ? std::optional(Subject{group->second, true}) : std::nullopt;
  }
  // A spreadsheet drops an id's leading zeros, and one column may have been sorted without the others.
  std::string id = directory.id_of(cell_of(row, "ID"), place);
  if (id.empty()) id = directory.id_of(name, place);
  if (const std::set<std::string> named = directory.named(name); !named.empty() && !named.contains(id))
    throw SetupError(fmt::format("{}: {} is not the id of {}", place, cell_of(row, "ID"), name));
  return id.empty() ? std::nullopt : std::optional(Subject{id});
}

void HandSheet::read_row(const Row& row, const std::string& place, const Rubric& rubric, HandMarks& marks) const {
  for (const Criterion& criterion : rubric.criteria) {
    const std::string cell = cell_of(row, criterion.name);
    if (cell.empty()) continue;
    const double points = criterion_points_in(cell, criterion, place);
    if (marks.criteria.emplace(criterion.name, points).first->second != points)
      throw SetupError(fmt::format("{}: an earlier row gives them other points for {}", place, criterion.name));
  }
  if (const std::string cell = cell_of(row, "Adjustment"); !cell.empty()) {
    const Adjustment adjustment = adjustment_in(cell, cell_of(row, "Reason"), *rubric.total, place);
    if (adjustment.points != 0) marks.adjustments.push_back(adjustment);
  }
  read_excuse(cell_of(row, "Excused"), rubric, place, marks);
  if (const std::string comment = cell_of(row, "Comment"); !comment.empty()) marks.comments.push_back(comment);
}

void HandSheet::note_unread_columns(Assignment& assignment) const {
  const Row wanted = wanted_headings(assignment.rubric);
  std::vector<std::string> unread;
  for (std::size_t column = 0; column < header_.size(); ++column) {
    const std::string name = name_in_heading(header_[column]);
    const auto is_filled = [&](const Row& row) { return column < row.size() && !row[column].empty(); };
    if (std::ranges::none_of(rows_, is_filled)) continue;
    if (std::ranges::count(wanted, name, name_in_heading) == 0) {
      unread.push_back('"' + header_[column] + '"');
    } else if (column_called(name) != column) {
      throw SetupError(fmt::format("{}: two columns are headed {}", file_.string(), header_[column]));
    }
  }
  if (!unread.empty())
    assignment.remarks.push_back(
        fmt::format("These columns of {} are no criteria of the rubric's, and count for nothing: {}.", HAND_MARKS_FILE,
                    some_of(unread)));
}

HandMarks HandSheet::marks_of(const Student& student) const {
  HandMarks marks = of_students_.contains(student.id) ? of_students_.at(student.id) : HandMarks();
  if (!of_groups_.contains(student.group)) return marks;
  const HandMarks& shared = of_groups_.at(student.group);
  marks.criteria.insert(shared.criteria.begin(), shared.criteria.end());
  marks.adjustments.insert(marks.adjustments.begin(), shared.adjustments.begin(), shared.adjustments.end());
  marks.comments.insert(marks.comments.begin(), shared.comments.begin(), shared.comments.end());
  marks.excused_from.insert(shared.excused_from.begin(), shared.excused_from.end());
  marks.is_excused |= shared.is_excused;
  return marks;
}

void HandSheet::complete(const Assignment& assignment) const {
  HandSheet whole = *this;
  for (const std::string& heading : wanted_headings(assignment.rubric)) {
    const std::optional<std::size_t> column = column_called(name_in_heading(heading));
    if (!column) whole.header_.push_back(heading);
    if (column && folded(header_[*column]) != folded(heading)) whole.header_[*column] = heading;
  }
  const auto add_row = [&](const std::string& id, const std::string& name, const std::string& group) {
    Row& row = whole.rows_.emplace_back(whole.header_.size());
    row[*whole.column_called("ID")] = id;
    row[*whole.column_called("Name")] = name;
    row[*whole.column_called("Group")] = group;
  };
  std::set<std::string> groups;
  for (const Student& student : assignment.roster.students) {
    if (!student.group.empty() && !of_groups_.contains(student.group)) groups.insert(student.group);
  }
  for (const std::string& group : groups) add_row("", "", group);
  for (const Student& student : assignment.roster.students) {
    if (!of_students_.contains(student.id)) add_row(student.id, student.name, student.group);
  }
  if (whole.header_ != header_ || whole.rows_.size() != rows_.size()) {
    // The mark makes Excel save the file as UTF-8 again.
    std::string csv(BYTE_ORDER_MARK);
    for (const Row& row : above_) csv += csv_line(row, separator_);
    csv += csv_line(whole.header_, separator_);
    for (Row& row : whole.rows_) {
      row.resize(whole.header_.size());
      csv += csv_line(row, separator_);
    }
    write_durably(fs::weakly_canonical(file_), csv);
  }
  if (has_entries_) write_durably(copy_, read_file(file_));
}

}  // namespace pmpp::classroom
