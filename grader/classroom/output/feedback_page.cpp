#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "classroom/output/outputs.h"
#include "classroom/output/templates.h"
#include "classroom/words.h"
#include "report/html/page.h"
#include "report/text.h"

namespace pmpp::classroom {
namespace {

/// How the mark arose, and nothing that says whose it is.
Json mark_values(const StudentMark& student, double total) {
  Json rows = Json::array();
  for (const ExerciseMark& one : student.exercises) {
    rows.push_back({{"name", one.exercise},
                    {"points", points_text(one)},
                    {"worth", one.is_excused ? "" : mark_text(one.points)},
                    {"why", one.is_excused ? "excused, so the other exercises count for more"
                                           : one.score.reason + (one.remark.empty() ? "" : "; " + one.remark)}});
  }
  for (const CriterionMark& one : student.criteria) {
    rows.push_back({{"name", one.name},
                    {"points", points_text(one)},
                    {"worth", mark_text(one.worth)},
                    {"why", !one.points                            ? "not marked yet"
                            : student.is_absent && one.points == 0 ? "not handed in"
                                                                   : "marked by hand"}});
  }
  if (student.late_penalty > 0 && !student.is_overridden() && !student.is_excused()) {
    double earned = 0;
    for (const ExerciseMark& one : student.exercises) earned += one.score.share.value_or(0) * one.points;
    for (const CriterionMark& one : student.criteria) earned += one.points.value_or(0);
    rows.push_back({{"name", "late"},
                    {"points", student.mark && earned > 0 ? "-" + mark_text(earned * student.late_penalty) : ""},
                    {"worth", ""},
                    {"why", fmt::format("The work was late, which cost {} % of the points above.",
                                        mark_text(100 * student.late_penalty))}});
  }
  for (const Adjustment& one : student.hand.adjustments)
    rows.push_back({{"name", "adjustment"}, {"points", points_text(one)}, {"worth", ""}, {"why", one.reason}});
  std::vector<std::string> notes = student.hand.comments;
  if (!student.rule.note.empty()) notes.insert(notes.begin(), student.rule.note);
  if (student.is_capped && !student.is_overridden())
    notes.push_back(fmt::format("A mark lies between 0 and {}.", mark_text(total)));
  const std::string excuse = student.kept.empty() || folded(student.kept) == "ex" ? "excused" : student.kept;
  return {{"mark", student.mark ? mark_text(*student.mark) : ""},
          {"total", mark_text(total)},
          {"excuse", student.is_excused() ? excuse : ""},
          {"needs_a_mark", student.needs_a_mark()},
          {"is_set", student.is_overridden() || student.is_excused()},
          {"notes", notes},
          {"rows", rows}};
}

/// Null if they must not read it.
Json mark_for(const StudentMark& student, const ClassMarks& marks, Readers readers) {
  Json own = mark_values(student, marks.total);
  const auto differs = [&](const StudentMark& other) {
    return other.group == student.group && mark_values(other, marks.total) != own;
  };
  return readers == Readers::Group && std::ranges::any_of(marks.students, differs) ? Json() : own;
}

std::vector<Reports> reports_on(const StudentMark& student, const Journal& journal) {
  std::vector<Reports> reports;
  for (const ExerciseMark& one : student.exercises) {
    if (one.record) reports.push_back(journal.reports(one.task));
    if (one.timing) reports.push_back(journal.reports(one.timing_task));
  }
  return reports;
}

std::string mark_as_text(const Json& mark) {
  if (mark.is_null()) return "Your own mark is in the gradebook.\n";
  const auto field = [](const Json& object, const char* key) { return object.at(key).get<std::string>(); };
  std::string text = mark["needs_a_mark"] == true ? "No mark yet. Your instructor will look at this work.\n"
                     : !field(mark, "excuse").empty()
                         ? field(mark, "excuse") + "\n"
                         : fmt::format("{} of {}\n", field(mark, "mark"), field(mark, "total"));
  if (mark["is_set"] == true) text += "Your instructor set this mark.\n";
  for (const Json& note : mark["notes"]) text += "\n" + paragraph(note);
  for (const Json& row : mark["rows"]) {
    const bool has_both = !field(row, "worth").empty() && !field(row, "points").empty();
    text += fmt::format("\n{}  {}{}\n{}", field(row, "name"), field(row, "points"),
                        has_both ? " of " + field(row, "worth") : "", paragraph(field(row, "why")));
  }
  return text;
}

}  // namespace

std::string feedback_page(const StudentMark& student, const ClassMarks& marks, const Journal& journal,
                          Readers readers) {
  Json sections = Json::array();
  for (const Reports& reports : reports_on(student, journal)) sections.push_back(reports.html);
  const std::string& name = readers == Readers::Group ? student.group : student.name;
  const Json values = {{"title", marks.title},
                       {"name", name},
                       {"group", readers == Readers::Group ? "" : student.group},
                       {"own", mark_for(student, marks, readers)},
                       {"seed", marks.conditions.seed},
                       {"sections", sections}};
  return html_page(marks.title + ": " + name, html::render("feedback", values, html::CLASSROOM_TEMPLATES));
}

std::string feedback_text(const StudentMark& student, const ClassMarks& marks, const Journal& journal,
                          Readers readers) {
  std::string text =
      fmt::format("{}: feedback for {}\n\n{}", marks.title, readers == Readers::Group ? student.group : student.name,
                  mark_as_text(mark_for(student, marks, readers)));
  text += fmt::format("\nThe whole class had the inputs of: pmpp check FILE --seed {}\n", marks.conditions.seed);
  for (const Reports& reports : reports_on(student, journal)) text += "\n" + std::string(76, '-') + "\n" + reports.text;
  return printable(text);
}

}  // namespace pmpp::classroom
