#include "classroom/gradebook/filling.h"
#include "classroom/output/outputs.h"
#include "classroom/words.h"

namespace pmpp::classroom {
namespace {

std::string gradebook_header(const ClassMarks& marks) {
  switch (marks.platform) {
    case Platform::Canvas:
      return csv_line({"Student", "ID", "Section", marks.title}) +
             csv_line({"Points Possible", "", "", mark_text(marks.total)});
    case Platform::Moodle:
      return csv_line({"Identifier", "Full name", "Grade", "Maximum grade", "Last modified (grade)"});
    case Platform::Blackboard: return csv_line({"Username", marks.title});
    case Platform::Plain: break;
  }
  Row header = {"Student"};
  for (const ExerciseMark& one : marks.students.front().exercises) header.push_back(one.exercise);
  for (const CriterionMark& one : marks.students.front().criteria) header.push_back(one.name);
  header.emplace_back("Mark");
  return csv_line(header);
}

Row gradebook_row(const StudentMark& student, const ClassMarks& marks) {
  const std::string mark = student.mark                                            ? mark_text(*student.mark)
                           : student.is_excused() && takes_excuses(marks.platform) ? EXCUSE
                                                                                   : "";
  // On an import, a group's or an anonymous id could be taken for someone else's.
  const bool is_person = student.owner == Owner::Person;
  switch (marks.platform) {
    case Platform::Canvas: return {student.name, is_person ? student.id : "", "", mark};
    case Platform::Moodle:
      return {is_person ? "Participant " + student.id : "", student.name, mark, mark_text(marks.total), "-"};
    case Platform::Blackboard: return {student.id, mark};
    case Platform::Plain: break;
  }
  Row row = {student.id};
  for (const ExerciseMark& one : student.exercises) row.push_back(points_text(one));
  for (const CriterionMark& one : student.criteria) row.push_back(points_text(one));
  row.push_back(mark);
  return row;
}

}  // namespace

std::string new_gradebook(const ClassMarks& marks) {
  std::string csv = gradebook_header(marks);
  for (const StudentMark& student : marks.students) csv += csv_line(gradebook_row(student, marks));
  return marked_for_excel(csv);
}

}  // namespace pmpp::classroom
