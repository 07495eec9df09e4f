#include "classroom/stages.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/storage.h"
#include "classroom/near_miss.h"
#include "classroom/speed.h"

namespace pmpp::classroom {
namespace {

TaskNames tasks_of_stage(Stage stage, const std::vector<StudentMark>& students) {
  TaskNames names;
  std::set<std::string> seen = {""};
  const auto add = [&](const std::string& name) {
    if (seen.insert(name).second) names.push_back(name);
  };
  for (const StudentMark& student : students) {
    for (const ExerciseMark& one : student.exercises) {
      if (one.is_frozen) continue;
      add(stage == Stage::Checking ? one.task : stage == Stage::Timing ? one.timing_task : one.weighing_task);
      if (stage == Stage::Weighing && !one.weighing_task.empty()) add(starter_task(one.exercise));
    }
  }
  return names;
}

/// Takes out of `names` each task that equals an earlier one, and gives those with the name of that one.
std::map<std::string, std::string> take_twins(TaskNames& names, const Journal& journal) {
  std::map<std::string, std::string> first_by_digest;
  std::map<std::string, std::string> twins;
  for (const std::string& name : names) {
    const Task task = journal.task(name);
    const auto [first, is_new] = first_by_digest.emplace(digest_of(json_text(json_of(task))), name);
    if (!is_new && journal.task(first->second) == task) twins[name] = first->second;
  }
  std::erase_if(names, [&](const std::string& name) { return twins.contains(name); });
  return twins;
}

}  // namespace

void run_stages(std::vector<StudentMark>& students, const Planning& planning, const Executor& executor,
                const StageProgress& progress, bool again) {
  const Journal& journal = planning.journal;
  for (const Stage stage : {Stage::Checking, Stage::Weighing, Stage::Timing}) {
    for (StudentMark& student : students) {
      if (stage == Stage::Weighing) plan_weighings(student, planning.rubric, planning.catalog, journal);
      if (stage == Stage::Timing) plan_timings(student, planning.rubric, planning.catalog, journal);
    }
    TaskNames left = tasks_of_stage(stage, students);
    if (left.empty() && stage != Stage::Checking) continue;
    for (const std::string& name : again ? left : TaskNames()) journal.forget_result(name);
    const std::size_t done =
        std::erase_if(left, [&](const std::string& name) { return journal.record(name).has_value(); });
    const std::map<std::string, std::string> twins = take_twins(left, journal);
    const std::size_t all = done + left.size() + twins.size();
    const TasksEnded ended = [&](std::size_t count) {
      progress(stage, done + count + (left.empty() ? 0 : twins.size() * count / left.size()), all);
    };
    ended(0);
    if (!left.empty()) executor(journal, left, ended);
    for (const auto& [name, first] : twins) {
      const std::optional<Record> record = journal.record(first);
      record ? journal.finish(name, journal.task(name), *record, journal.reports(first))
             : journal.note_failure(name, journal.failure(first));
    }
  }
}

}  // namespace pmpp::classroom
