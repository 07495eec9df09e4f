#include <nlohmann/json.hpp>
#include <ostream>

#include "base/text.h"
#include "classroom/output/outputs.h"
#include "report/json.h"

namespace pmpp::classroom {
namespace {

Json number_or_null(const std::optional<double>& number) { return number ? Json(*number) : Json(); }
Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json speed_json(const std::optional<Record>& timing) {
  if (!timing || !timing->speed) return {};
  const auto& [shape, own, tuned] = *timing->speed;
  return {{"case", shape}, {"microseconds", own}, {"tuned_microseconds", tuned}};
}

Json student_json(const StudentMark& student, const Journal& journal) {
  Json exercises = Json::array();
  for (const ExerciseMark& one : student.exercises) {
    exercises.push_back(
        {{"exercise", one.exercise},
         {"file", text_or_null(one.file)},
         {"worth", one.points},
         {"share", number_or_null(one.score.share)},
         {"reason", one.score.reason},
         {"same_as", text_or_null(one.same_as)},
         {"speed", speed_json(one.timing)},
         {"predicted_microseconds", number_or_null(one.timing ? one.timing->predicted_microseconds : std::nullopt)},
         {"excused", one.is_excused},
         {"check", one.record ? Json::parse(journal.reports(one.task).json) : Json()}});
  }
  Json notices = Json::array();
  for (const Notice& notice : notices_of(student)) notices.push_back(notice.text);
  Json criteria = Json::array();
  for (const auto& [name, worth, points] : student.criteria)
    criteria.push_back({{"name", name}, {"worth", worth}, {"points", number_or_null(points)}});
  Json adjustments = Json::array();
  for (const auto& [points, reason] : student.hand.adjustments)
    adjustments.push_back({{"points", points}, {"reason", reason}});
  return {{"id", student.id},
          {"name", student.name},
          {"mark", number_or_null(student.mark)},
          {"overridden", student.is_overridden()},
          {"kept", text_or_null(student.kept)},
          {"excused", student.is_excused()},
          {"group", text_or_null(student.group)},
          {"section", text_or_null(student.section)},
          {"criteria", criteria},
          {"adjustments", adjustments},
          {"days_late", student.days_late},
          {"late_penalty", student.late_penalty},
          {"feedback", student.page()},
          {"notices", notices},
          {"exercises", exercises}};
}

}  // namespace

void write_results(std::ostream& out, const ClassMarks& marks, const Journal& journal) {
  Json copies = Json::array();
  for (const Likeness& pair : marks.copies) {
    copies.push_back({{"exercise", pair.exercise},
                      {"ids", pair.ids},
                      {"one", pair.one},
                      {"other", pair.other},
                      {"source", pair.source},
                      {"compiled", pair.compiled},
                      {"identical", pair.is_identical},
                      {"page", pair.page}});
  }
  const std::string head = json_text({{"format", RESULTS_FORMAT},
                                      {"title", marks.title},
                                      {"total", marks.total},
                                      {"platform", name_of(marks.platform)},
                                      {"seed", marks.conditions.seed},
                                      {"device", marks.conditions.on_gpu ? "gpu" : "emulator"},
                                      {"isolation", marks.isolation()},
                                      {"notices", marks.remarks},
                                      {"copies", copies}});
  out << head.substr(0, head.rfind("\n}")) << ",\n  \"students\": [";
  for (const StudentMark& student : marks.students) {
    out << (&student == marks.students.data() ? "" : ",")
        << replace_all("\n" + trim(json_text(student_json(student, journal))), "\n", "\n    ");
  }
  out << "\n  ]\n}\n";
}

}  // namespace pmpp::classroom
