#include "classroom/output/class_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "classroom/words.h"
#include "course/reading.h"

namespace pmpp::classroom {
namespace {

constexpr std::size_t MAX_MISTAKES = 15;
constexpr const char* MISSED_GOAL = "missed goal: ";

std::string as_part_of_url(const std::string& path) {
  std::string url;
  for (const unsigned char c : path)
    url += std::isalnum(c) != 0 || contains("/-_.", std::string(1, c)) ? std::string(1, c) : fmt::format("%{:02X}", c);
  return url;
}

/// As GitHub makes it.
std::string anchor_of(const std::string& heading) {
  std::string anchor = replace_all(folded(heading), " ", "-");
  std::erase_if(anchor, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0 && c != '-' && c != '_'; });
  return as_part_of_url(anchor);
}

/// The section on a kind of finding or a goal, or else the exercise's own lesson. Null if there is neither.
Json lesson_values(const std::string& topic, const NamedExercise& exercise, const std::string& url,
                   const Catalog& catalog) {
  const std::optional<Passage> passage = passage_on(catalog, topic, exercise.chapter);
  const NamedExercise& owner = passage ? *passage->exercise : exercise;
  const fs::path page = fs::path("chapters") / owner.chapter / "README.md";
  if (!fs::exists(owner.workbook / page)) return {};
  const std::string link = url.empty() || owner.is_private() ? "file://" + as_part_of_url(owner.workbook / page)
                                                             : url + (url.ends_with('/') ? "" : "/") + page.string();
  return {{"link", link + (passage ? "#" + anchor_of(passage->heading) : "")},
          {"words", owner.chapter + (passage ? ": " + replace_all(passage->heading, "`", "") : "")}};
}

}  // namespace

std::vector<double> marks_given(const std::vector<const StudentMark*>& students) {
  std::vector<double> given;
  for (const StudentMark* student : students) {
    if (student->mark) given.push_back(*student->mark);
  }
  std::ranges::sort(given);
  return given;
}

Json figures_of(const std::vector<double>& given) {
  if (given.empty()) return {{"mean", ""}, {"median", ""}, {"lowest", ""}, {"highest", ""}};
  return {{"mean", mark_text(std::accumulate(given.begin(), given.end(), 0.0) / static_cast<double>(given.size()))},
          {"median", mark_text((given[given.size() / 2] + given[(given.size() - 1) / 2]) / 2)},
          {"lowest", mark_text(given.front())},
          {"highest", mark_text(given.back())}};
}

Json sections_values(const ClassMarks& marks) {
  std::map<std::string, std::vector<const StudentMark*>> sections;
  for (const StudentMark& student : marks.students) sections[student.section].push_back(&student);
  Json rows = Json::array();
  if (sections.size() < 2) return rows;
  for (const auto& [name, students] : sections) {
    Json passes = Json::array();
    for (std::size_t i = 0; i < marks.students.front().exercises.size(); ++i) {
      passes.push_back(std::ranges::count_if(students, [i](const StudentMark* one) {
        return one->exercises[i].record && one->exercises[i].record->verdict == Verdict::Pass;
      }));
    }
    const std::vector<double> given = marks_given(students);
    Json row = figures_of(given);
    row.update({{"name", name.empty() ? "none" : name},
                {"size", students.size()},
                {"with_marks", given.size()},
                {"passes", passes}});
    rows.push_back(row);
  }
  return rows;
}

Json mistakes_values(const ClassMarks& marks, const Catalog& catalog) {
  struct Mistake {
    int students;
    const StudentMark* example;
    std::string message;
  };
  std::map<std::pair<std::string, std::string>, Mistake> mistakes;
  for (const StudentMark& student : marks.students) {
    for (const ExerciseMark& one : student.exercises) {
      if (!one.record) continue;
      const auto count = [&](const std::string& what) {
        ++mistakes.emplace(std::pair(one.exercise, what), Mistake{0, &student, one.record->message})
              .first->second.students;
      };
      if (one.record->verdict == Verdict::Fail) count(one.record->kind);
      for (const auto& [goal, met] : one.record->goals) {
        if (met == false) count(MISSED_GOAL + goal);
      }
    }
  }
  std::vector<std::pair<std::pair<std::string, std::string>, Mistake>> sorted(mistakes.begin(), mistakes.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& one) { return one.second.students; });
  Json rows = Json::array();
  for (const auto& [what, mistake] : sorted) {
    if (rows.size() == MAX_MISTAKES) break;
    rows.push_back({{"count", mistake.students},
                    {"exercise", what.first},
                    {"what", what.second},
                    {"lesson", lesson_values(replace_all(what.second, MISSED_GOAL, ""), *catalog.find(what.first),
                                             marks.workbook_url, catalog)},
                    {"page", mistake.example->page()},
                    {"example", mistake.message.empty() ? mistake.example->name : mistake.message}});
  }
  return rows;
}

}  // namespace pmpp::classroom
