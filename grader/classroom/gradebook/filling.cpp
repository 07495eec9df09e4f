#include "classroom/gradebook/filling.h"

#include <fmt/format.h>

#include <algorithm>

#include "classroom/words.h"

namespace pmpp::classroom {
namespace {

/// Whether a cell holds a mark that we wrote. Once it does, those before it can only come back by a person's hand.
bool is_upload(const std::string& cell, std::vector<std::string>& written) {
  const std::optional<double> number = number_in(cell);
  const auto found = std::ranges::find(written, number ? mark_text(*number) : cell);
  if (found == written.end()) return false;
  written.erase(written.begin(), found);
  return true;
}

void keep(const std::string& cell, StudentMark& student, double total) {
  student.kept = cell;
  student.earned = std::exchange(student.mark, number_in(cell));
  if (student.mark > total)
    student.remarks.push_back(
        fmt::format("has {} in the gradebook, which is above the total of {}", cell, mark_text(total)));
  for (ExerciseMark& one : student.exercises) {
    if (student.is_excused() && one.file.empty()) one.score = {std::nullopt, "not needed"};
  }
}

/// Whether the student's mark is to be written over this cell, which is not empty.
bool replaces(const std::string& cell, StudentMark& student, double total, std::vector<std::string>& written) {
  const bool is_ours = is_upload(cell, written);
  if (student.mark && number_in(cell) == student.mark) return true;
  if (student.rule.mark && student.mark) {
    if (!is_ours) student.remarks.push_back(fmt::format("the rubric's mark replaces the gradebook's \"{}\"", cell));
    return true;
  }
  if (is_ours && !student.mark) {
    student.remarks.push_back(fmt::format("the gradebook still has the {} of an earlier run", cell));
    return false;
  }
  if (is_ours && !(student.is_absent && student.mark == 0)) return true;
  keep(cell, student, total);
  return false;
}

/// Whether an excuse that was given by hand is to be written over this cell.
bool takes_excuse(const std::string& cell, bool is_free, bool has_a_word, StudentMark& student, double total,
                  std::vector<std::string>& written) {
  if (!is_free && !is_upload(cell, written)) {
    keep(cell, student, total);
    return false;
  }
  if (!has_a_word) {
    student.remarks.push_back("is excused, which this platform cannot import. Exclude the grade there" +
                              (is_free ? "" : ", or it keeps the " + cell + " of an earlier run"));
  }
  return has_a_word;
}

}  // namespace

void note_written(std::vector<std::string>& written, const StudentMark& student) {
  const std::string cell = student.mark ? mark_text(*student.mark) : EXCUSE;
  std::erase(written, cell);
  written.push_back(cell);
}

std::string fill_gradebook(ExportedGradebook gradebook, const Enrolment& enrolment, ClassMarks& marks,
                           WrittenMarks& written) {
  marks.column = gradebook.heading();
  std::vector<std::string> unplaced;
  for (StudentMark& student : marks.students) {
    const auto row = enrolment.rows.find(student.id);
    if (row == enrolment.rows.end()) {
      student.remarks.push_back("is not in " + gradebook.name() + ", so this mark is not in the gradebook");
      unplaced.push_back(student.name);
      continue;
    }
    const std::string cell = gradebook.mark_in(row->second);
    std::vector<std::string>& ours = written[gradebook.layout().id_in(gradebook.sheet(), row->second)];
    const bool is_free = enrolment.placeholders.contains(folded(cell));
    if (student.is_excused()) {
      if (!takes_excuse(cell, is_free, takes_excuses(gradebook.layout().platform), student, marks.total, ours))
        continue;
      gradebook.set_word(row->second, EXCUSE);
      note_written(ours, student);
      continue;
    }
    if (!(is_free || replaces(cell, student, marks.total, ours)) || !student.mark) continue;
    gradebook.set_mark(row->second, *student.mark);
    note_written(ours, student);
  }
  if (!unplaced.empty())
    marks.remarks.push_back(fmt::format("No row of {} takes the mark of {}.", gradebook.name(), some_of(unplaced)));
  // Canvas would take a mark for a part of a first heading that is quoted, or is LastName.
  const std::string bytes = gradebook.sheet().bytes();
  return gradebook.is_from(Platform::Canvas) && (bytes.starts_with('"') || bytes.starts_with("LastName"))
             ? bytes
             : marked_for_excel(bytes);
}

}  // namespace pmpp::classroom
