#include "classroom/gradebook/enrolment.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "classroom/words.h"

namespace pmpp::classroom {
namespace {

constexpr const char* HAS_HANDED_IN = "the platform has work of this student's that is in no download";

bool has_time_of_day(const std::string& cell) {
  for (std::size_t colon = 1; colon + 2 < cell.size(); ++colon) {
    if (cell[colon] == ':' && is_digits(cell.substr(colon - 1, 1) + cell.substr(colon + 1, 2))) return true;
  }
  return false;
}

/// Before the grade, a Moodle worksheet has a student's status, which names any extension, and their own dates if
/// anyone's are overridden.
void read_moodle_status(std::size_t row, const ExportedGradebook& gradebook, Student& student) {
  constexpr std::string_view EXTENSION = "extension granted until:";
  const Layout& layout = gradebook.layout();
  for (std::size_t column = 0; column < gradebook.first_mark_column(); ++column) {
    const std::string heading = folded(gradebook.sheet().cell(layout.header, column));
    const std::string cell = folded(gradebook.sheet().cell(row, column));
    if (student.files.empty() && heading == "status" && (cell.starts_with("submitted") || cell.starts_with("draft")))
      student.benefit_of_doubt = HAS_HANDED_IN;
    if (!has_time_of_day(cell) || column == layout.time_column || heading == "allow submissions from" ||
        heading == "cut-off date")
      continue;
    const std::size_t extension = cell.find(EXTENSION);
    const std::optional<Time> deadline = extension != std::string::npos
                                             ? time_in(cell.substr(extension + EXTENSION.size()))
                                         : heading == "due date" ? time_in(cell)
                                                                 : std::nullopt;
    student.own_deadline = std::max(student.own_deadline, deadline);
    student.has_unread_deadline |= !deadline;
  }
}

std::set<std::string> find_placeholders(const Roster& roster, const Enrolment& enrolment,
                                        const ExportedGradebook& gradebook) {
  std::set<std::string> placeholders = {"", "-"};
  // Canvas shows nobody's mark while grading is anonymous.
  if (std::ranges::count(roster.students, Owner::Anonymous, &Student::owner) > 0) placeholders.insert("n/a");
  if (gradebook.layout().platform != Platform::Blackboard) return placeholders;
  placeholders.insert({"needs grading", "needs marking", "in progress"});
  // In another language, those are known as the words that most who handed in have.
  std::map<std::string, std::size_t> counts;
  for (const auto& [id, row] : enrolment.rows) ++counts[folded(gradebook.mark_in(row))];
  for (const auto& [cell, count] : counts) {
    if (count > 1 && 2 * count > enrolment.rows.size() && cell.find_first_of("0123456789") == std::string::npos)
      placeholders.insert(cell);
  }
  return placeholders;
}

/// Canvas writes a name surname first, or in a group assignment first name first.
bool is_same_name(const std::string& one, const std::string& other) {
  return std::ranges::is_permutation(letters_of(one), letters_of(other));
}

void place(Student& student, std::size_t row, const ExportedGradebook& gradebook, Enrolment& enrolment) {
  const std::string name = gradebook.name_in(row);
  if (student.platform == Platform::Canvas && student.owner == Owner::Person && !is_same_name(student.name, name))
    enrolment.canvas_groups[student.id] = student.name;
  if (!name.empty()) student.name = name;
  enrolment.rows[student.id] = row;
}

}  // namespace

Time time_of(std::size_t row, const ExportedGradebook& gradebook) {
  constexpr const char* CURE = "Export the worksheet again in English, and do not save it from a spreadsheet";
  const std::optional<std::size_t> column = gradebook.layout().time_column;
  if (!column) gradebook.reject(fmt::format("a late penalty needs the column Last modified (submission). {}", CURE));
  const std::string cell = gradebook.sheet().cell(row, *column);
  const std::optional<Time> time = time_in(cell);
  if (!time) gradebook.reject(fmt::format("row {}: cannot read \"{}\" as a time. {}", row + 1, cell, CURE));
  return *time;
}

Enrolment enrol(Roster& roster, const ExportedGradebook& gradebook, bool needs_times) {
  Enrolment enrolment;
  std::map<std::size_t, std::string> taken;
  for (Student& student : roster.students) {
    const std::optional<std::size_t> row = gradebook.row_of(student);
    if (!row) continue;
    if (const auto [other, is_free] = taken.emplace(*row, student.id); !is_free)
      gradebook.reject(fmt::format("row {} fits both {} and {}", *row + 1, other->second, student.id));
    place(student, *row, gradebook, enrolment);
    if (needs_times && student.platform == Platform::Moodle) student.handed_in = time_of(*row, gradebook);
  }
  const auto is_person = [](const Student& student) { return student.owner == Owner::Person; };
  if (taken.empty() && std::ranges::all_of(roster.students, is_person)) {
    gradebook.reject(fmt::format("none of the students who handed in, such as {}, is in it. Is it this assignment's?",
                                 roster.students[0].id));
  }
  enrolment.placeholders = find_placeholders(roster, enrolment, gradebook);

  const Layout& layout = gradebook.layout();
  for (std::size_t row = 0; row < gradebook.sheet().rows().size(); ++row) {
    const std::string id = layout.id_in(gradebook.sheet(), row);
    if (id.empty() || taken.contains(row) || !enrolment.rows.emplace(id, row).second) continue;
    const std::string name = gradebook.name_in(row);
    Student& absent = roster.students.emplace_back(Student{id, name.empty() ? id : name});
    const std::string cell = folded(gradebook.mark_in(row));
    if (layout.platform == Platform::Blackboard && cell.size() > 1 && enrolment.placeholders.contains(cell))
      absent.benefit_of_doubt = HAS_HANDED_IN;
  }
  for (Student& student : roster.students) {
    const auto row = enrolment.rows.find(student.id);
    if (layout.platform == Platform::Moodle && row != enrolment.rows.end())
      read_moodle_status(row->second, gradebook, student);
    if (layout.section_column && row != enrolment.rows.end())
      student.section = gradebook.sheet().cell(row->second, *layout.section_column);
  }
  return enrolment;
}

}  // namespace pmpp::classroom
