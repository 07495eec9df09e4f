#include "classroom/history/versions.h"

#include <fmt/chrono.h>

#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "base/storage.h"
#include "classroom/history/changes.h"
#include "classroom/work/entries.h"

namespace pmpp::classroom {
namespace {

fs::path version_file(const fs::path& out, int number) {
  return out / "state/versions" / fmt::format("{}.json", number);
}

Json stored_number(const std::optional<double>& number) { return number ? Json(*number) : Json(); }

std::optional<double> number_at(const Json& json, const char* key) {
  return json.contains(key) && json[key].is_number() ? std::optional(json[key].get<double>()) : std::nullopt;
}

std::string text_under(const Json& json, const char* key) {
  return json.contains(key) && json[key].is_string() ? json[key].get<std::string>() : "";
}

/// What results.json also has is spelt as it is there, so that one reader serves both.
Json stored_student(const StudentMark& student) {
  Json exercises = Json::array();
  for (const ExerciseMark& one : student.exercises) {
    exercises.push_back({{"exercise", one.exercise},
                         {"file", one.file},
                         {"worth", one.points},
                         {"share", stored_number(one.score.share)},
                         {"reason", one.score.reason},
                         {"remark", one.remark},
                         {"excused", one.is_excused},
                         {"task", one.task},
                         {"timing_task", one.timing_task},
                         {"work", one.work},
                         {"definition", one.definition},
                         {"grader", one.grader}});
  }
  Json criteria = Json::array();
  for (const auto& [name, worth, points] : student.criteria)
    criteria.push_back({{"name", name}, {"worth", worth}, {"points", stored_number(points)}});
  Json adjustments = Json::array();
  for (const auto& [points, reason] : student.hand.adjustments)
    adjustments.push_back({{"points", points}, {"reason", reason}});
  return {{"id", student.id},
          {"name", student.name},
          {"mark", stored_number(student.mark)},
          {"kept", student.kept},
          {"earned", stored_number(student.earned)},
          {"set_mark", stored_number(student.rule.mark)},
          {"note", student.rule.note},
          {"days_late", student.days_late},
          {"late_penalty", student.late_penalty},
          {"absent", student.is_absent},
          {"excused_by_hand", student.hand.is_excused},
          {"capped", student.is_capped},
          {"comments", student.hand.comments},
          {"criteria", criteria},
          {"adjustments", adjustments},
          {"exercises", exercises}};
}

StudentMark restored_student(const Json& json) {
  StudentMark student{
      .id = json.at("id"),
      .name = json.at("name"),
      .rule = {.mark = number_at(
                   json, json.value("overridden", false) && text_under(json, "kept").empty() ? "mark" : "set_mark"),
               .note = text_under(json, "note")},
      .days_late = json.value("days_late", 0),
      .late_penalty = json.value("late_penalty", 0.0),
      .mark = number_at(json, "mark"),
      .is_absent = json.value("absent", false),
      .kept = text_under(json, "kept"),
      .earned = number_at(json, "earned"),
      .hand = {.is_excused = json.value("excused_by_hand", false),
               .comments = json.value("comments", std::vector<std::string>())},
      .is_capped = json.value("capped", false)};
  for (const Json& one : json.at("exercises")) {
    student.exercises.push_back({.exercise = one.at("exercise"),
                                 .points = one.value("worth", 0.0),
                                 .file = text_under(one, "file"),
                                 .task = text_under(one, "task"),
                                 .score = {number_at(one, "share"), text_under(one, "reason")},
                                 .remark = text_under(one, "remark"),
                                 .timing_task = text_under(one, "timing_task"),
                                 .is_excused = one.value("excused", false),
                                 .is_frozen = true,
                                 .work = text_under(one, "work"),
                                 .definition = text_under(one, "definition"),
                                 .grader = text_under(one, "grader")});
  }
  for (const Json& one : json.value("criteria", Json::array()))
    student.criteria.push_back({one.at("name"), one.at("worth"), number_at(one, "points")});
  for (const Json& one : json.value("adjustments", Json::array()))
    student.hand.adjustments.push_back({one.at("points"), one.at("reason")});
  return student;
}

Json stored_students(const std::vector<StudentMark>& students) {
  Json stored = Json::array();
  for (const StudentMark& student : students) stored.push_back(stored_student(student));
  return stored;
}

Version restored_version(const Json& json, int number) {
  Version version{{number, text_under(json, "when"), text_under(json, "reason")},
                  json.value("total", 0.0),
                  {},
                  json.value("is_whole", false)};
  for (const Json& one : json.value("changes", Json::array()))
    version.changes.students.push_back(
        {one.at("id"), one.at("name"), one.at("before"), one.at("after"), one.at("why")});
  for (const Json& student : json.at("students")) version.students.push_back(restored_student(student));
  return version;
}

Version load_version(const fs::path& out, int number) {
  const Json json = load_entry(version_file(out, number));
  if (json.is_null())
    throw SetupError(version_file(out, number).string() + " is damaged. Delete it, and any with a higher number.");
  return restored_version(json, number);
}

void store_version(const fs::path& out, const Version& version) {
  const auto& [number, when, reason, students] = version.changes;
  Json changes = Json::array();
  for (const auto& [id, name, before, after, why] : students)
    changes.push_back({{"id", id}, {"name", name}, {"before", before}, {"after", after}, {"why", why}});
  if (fs::exists(out / "gradebook.csv") && (number == 1 || !students.empty()))
    write_durably(out / "history" / fmt::format("gradebook.{}.csv", number), read_file(out / "gradebook.csv"));
  store_entry(version_file(out, number), {{"when", when},
                                          {"reason", reason},
                                          {"total", version.total},
                                          {"is_whole", version.is_whole},
                                          {"changes", changes},
                                          {"students", stored_students(version.students)}});
}

int count_versions(const fs::path& out) {
  int count = 0;
  while (fs::exists(version_file(out, count + 1))) ++count;
  return count;
}

}  // namespace

std::optional<Version> last_version(const fs::path& out) {
  if (const int count = count_versions(out); count > 0) return load_version(out, count);
  const Json results = load_entry(out / "results.json");
  if (results.is_null()) return std::nullopt;
  Version first = restored_version(results, 1);
  store_version(out, first);
  return first;
}

void note_version(const fs::path& out, const std::optional<Version>& last, ClassMarks& marks,
                  const std::string& reason) {
  if (last && last->is_whole && last->total == marks.total &&
      json_text(stored_students(last->students)) == json_text(stored_students(marks.students)))
    return;
  marks.changes = {
      last ? last->changes.version + 1 : 1,
      fmt::format("{:%Y-%m-%d %H:%M}", fmt::gmtime(static_cast<std::time_t>(
                                           local_time(std::chrono::system_clock::now()).time_since_epoch().count()))),
      reason};
  if (last) marks.changes.students = changes_between(last->students, marks.students);
  store_version(out, {marks.changes, marks.total, marks.students});
}

std::vector<Changes> all_changes(const fs::path& out) {
  std::vector<Changes> all;
  for (int number = 1, count = count_versions(out); number <= count; ++number) {
    if (Changes changes = load_version(out, number).changes; !changes.students.empty())
      all.push_back(std::move(changes));
  }
  return all;
}

}  // namespace pmpp::classroom
