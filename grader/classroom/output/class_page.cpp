#include <algorithm>
#include <nlohmann/json.hpp>

#include "classroom/copies/copies.h"
#include "classroom/output/class_tables.h"
#include "classroom/output/outputs.h"
#include "classroom/output/templates.h"
#include "classroom/words.h"
#include "report/html/page.h"

namespace pmpp::classroom {
namespace {

constexpr std::size_t BINS = 10;
constexpr std::size_t FEW_MARKS = 7;
constexpr std::size_t MAX_UNFOLDED_NOTICES = 10;
constexpr int TALLEST_BAR_PIXELS = 120;

struct TopicWords {
  Notice::Topic topic;
  const char* heading;
  const char* explanation;
};

constexpr TopicWords TOPICS[] = {
    {Notice::Topic::Unmarked, "No mark yet",
     "Their cells are as they were. Fill in hand-marks.csv, or name the file or set the mark in the rubric, and "
     "regrade."},
    {Notice::Topic::Kept, "Kept from the gradebook",
     "A person entered these. To replace one, empty its cell in the export and grade again."},
    {Notice::Topic::Absent, "Nothing handed in", "They are in no download."},
    {Notice::Topic::Assumed, "Marked on an assumption", "Check that each is what the student meant."},
    {Notice::Topic::Hidden, "Failed only a hidden case",
     "Their feedback says no more than that, and the kind of fault."},
    {Notice::Topic::SameKernels, "Same kernels as a published solution",
     "Nothing was deducted. Short kernels are often the same by chance."}};

Json student_values(const StudentMark& student) {
  return {{"page", student.page()}, {"name", student.name}, {"id", student.id == student.name ? "" : student.id}};
}

struct Bar {
  std::string label;
  int students = 0;
};

/// One for each mark if there are few different ones, and otherwise one for each tenth of the total.
std::vector<Bar> bars_of(const std::vector<double>& given, double total) {
  std::map<double, int> by_mark;
  for (const double mark : given) ++by_mark[mark];
  std::vector<Bar> bars;
  if (by_mark.size() <= FEW_MARKS) {
    for (const auto& [mark, students] : by_mark) bars.push_back({mark_text(mark), students});
    return bars;
  }
  for (std::size_t bin = 0; bin < BINS; ++bin)
    bars.push_back({mark_text(total * static_cast<double>(bin) / BINS) + "+"});
  for (const auto& [mark, students] : by_mark)
    bars[std::min(BINS - 1, static_cast<std::size_t>(mark * BINS / total))].students += students;
  return bars;
}

Json spread_values(const ClassMarks& marks) {
  std::vector<const StudentMark*> everyone;
  everyone.reserve(marks.students.size());
  for (const StudentMark& student : marks.students) everyone.push_back(&student);
  const std::vector<double> given = marks_given(everyone);
  if (given.empty()) return {};
  const std::vector<Bar> bars = bars_of(given, marks.total);
  const int most = std::ranges::max(bars, {}, &Bar::students).students;
  Json drawn = Json::array();
  for (const auto& [label, students] : bars) {
    drawn.push_back({{"count", students > 0 ? Json(students) : Json()},
                     {"height", TALLEST_BAR_PIXELS * students / most},
                     {"label", label}});
  }
  Json values = figures_of(given);
  values.update({{"total", mark_text(marks.total)}, {"bars", drawn}});
  return values;
}

Json exercises_values(const ClassMarks& marks) {
  Json rows = Json::array();
  for (std::size_t i = 0; i < marks.students.front().exercises.size(); ++i) {
    std::map<Verdict, int> verdicts;
    int doubted = 0, missing = 0;
    for (const StudentMark& student : marks.students) {
      const ExerciseMark& one = student.exercises[i];
      if (student.is_excused() || one.is_excused) continue;
      ++(one.record ? verdicts[one.record->verdict] : one.score.share ? missing : doubted);
    }
    // An excuse from one exercise changes what the others are worth.
    const auto usual = std::ranges::find_if(marks.students, [](const StudentMark& one) {
      return std::ranges::none_of(one.exercises, &ExerciseMark::is_excused);
    });
    const ExerciseMark& any = (usual != marks.students.end() ? *usual : marks.students.front()).exercises[i];
    rows.push_back({{"name", any.exercise},
                    {"worth", mark_text(any.points)},
                    {"passed", verdicts[Verdict::Pass]},
                    {"failed", verdicts[Verdict::Fail]},
                    {"undecided", verdicts[Verdict::Unsupported] + doubted},
                    {"missing", missing}});
  }
  return rows;
}

Json topics_values(const ClassMarks& marks) {
  std::map<Notice::Topic, Json> by_topic;
  for (const StudentMark& student : marks.students) {
    for (const Notice& notice : notices_of(student))
      by_topic[notice.topic].push_back({{"student", student_values(student)}, {"text", notice.text}});
  }
  Json topics = Json::array();
  for (const auto& [topic, heading, explanation] : TOPICS) {
    const Json& notices = by_topic[topic];
    if (notices.empty()) continue;
    topics.push_back({{"is_open", topic == Notice::Topic::Unmarked || notices.size() <= MAX_UNFOLDED_NOTICES},
                      {"heading", heading},
                      {"count", notices.size()},
                      {"explanation", explanation},
                      {"notices", notices}});
  }
  return topics;
}

Json students_values(const ClassMarks& marks) {
  Json rows = Json::array();
  for (const StudentMark& student : marks.students) {
    Json points = Json::array();
    for (const ExerciseMark& one : student.exercises) points.push_back(one.is_excused ? "excused" : points_text(one));
    for (const CriterionMark& one : student.criteria) points.push_back(points_text(one));
    std::vector<std::string> remarks;
    if (!student.group.empty()) remarks.push_back(student.group);
    if (student.is_overridden()) remarks.emplace_back("overridden");
    if (!student.is_overridden() && student.late_penalty > 0)
      remarks.push_back("late, −" + mark_text(100 * student.late_penalty) + " %");
    for (const Adjustment& one : student.hand.adjustments) remarks.push_back(points_text(one) + " by hand");
    rows.push_back({{"student", student_values(student)},
                    {"mark", student.mark                                   ? mark_text(*student.mark)
                             : student.kept.empty() && student.is_excused() ? "excused"
                                                                            : student.kept},
                    {"points", points},
                    {"remark", some_of(remarks, remarks.size())}});
  }
  return rows;
}

Json changes_values(const Changes& changes) {
  if (changes.students.empty()) return {};
  Json rows = Json::array();
  for (const auto& [id, name, before, after, why] : changes.students)
    rows.push_back({{"name", name}, {"before", before}, {"after", after}, {"why", why}});
  return {{"when", changes.when},
          {"reason", changes.reason},
          {"count", count_of(rows.size(), "mark")},
          {"is_open", rows.size() <= MAX_UNFOLDED_NOTICES},
          {"rows", rows}};
}

Json copies_values(const ClassMarks& marks) {
  Json rows = Json::array();
  for (const Likeness& pair : marks.copies)
    rows.push_back({{"exercise", pair.exercise},
                    {"one", pair.one},
                    {"other", pair.other},
                    {"page", pair.page},
                    {"words", likeness_text(pair)}});
  return rows;
}

}  // namespace

std::string class_page(const ClassMarks& marks, const Changes& changes, const Catalog& catalog) {
  Json criteria = Json::array();
  for (const CriterionMark& one : marks.students.front().criteria) criteria.push_back(one.name);
  const Json values = {{"title", marks.title},
                       {"marked", marks.students.size() - marks.unmarked()},
                       {"enrolled", count_of(marks.students.size(), "student")},
                       {"seed", marks.conditions.seed},
                       {"on_gpu", marks.conditions.on_gpu},
                       {"isolation", marks.isolation()},
                       {"spread", spread_values(marks)},
                       {"topics", topics_values(marks)},
                       {"remarks", marks.remarks},
                       {"exercises", exercises_values(marks)},
                       {"criteria", criteria},
                       {"sections", sections_values(marks)},
                       {"changes", changes_values(changes)},
                       {"copies", copies_values(marks)},
                       {"copy_count", marks.copies.size()},
                       {"has_few_copies", marks.copies.size() <= MAX_UNFOLDED_NOTICES},
                       {"mistakes", mistakes_values(marks, catalog)},
                       {"students", students_values(marks)}};
  return html_page(marks.title, html::render("class", values, html::CLASSROOM_TEMPLATES));
}

}  // namespace pmpp::classroom
