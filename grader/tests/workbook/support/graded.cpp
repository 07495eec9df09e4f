#include "tests/workbook/support/graded.h"

#include <mutex>

#include "judge/goals.h"

namespace pmpp::test {
namespace {

/// The factor by which a figure must stay away from its limit.
double clearance_of(const GoalResult& goal) { return counts_instructions(goal) ? 1.3 : 1.1; }

}  // namespace

const Result& graded(const fs::path& file) {
  struct Entry {
    std::once_flag once;
    Result result;
  };
  static std::mutex mutex;
  static std::map<fs::path, Entry> entries;
  std::unique_lock lock(mutex);
  Entry& entry = entries[file];
  lock.unlock();
  std::call_once(entry.once, [&] { entry.result = grade(file); });
  return entry.result;
}

std::vector<fs::path> solutions_of(const std::string& variant) {
  std::vector<fs::path> files;
  for (const NamedExercise& one : chosen_exercises()) {
    if (fs::exists(solution_file(one, variant))) files.push_back(solution_file(one, variant));
  }
  REQUIRE((!files.empty() || !environment("PMPP_ONLY").empty()));
  return files;
}

std::vector<fs::path> submissions() {
  std::vector<fs::path> files = files_in(test_file("submissions"), ".cu");
  std::erase_if(files, [](const fs::path& file) { return !is_chosen(exercise_of(file)); });
  return files;
}

bool counts_instructions(const GoalResult& goal) {
  return goal.name == name_of(Measure::Parallel) || goal.name == name_of(Measure::Balanced) ||
         goal.name == name_of(Measure::WorkEfficient) || contains(goal.counts, "instructions for each");
}

bool is_clearly_met(const GoalResult& goal) {
  if (goal.met != true) return false;
  return goal.is_minimum ? *goal.value >= goal.limit * clearance_of(goal)
                         : *goal.value * clearance_of(goal) <= goal.limit;
}

bool is_clearly_missed(const GoalResult& goal) {
  if (goal.met != false) return false;
  if (!goal.value) return true;
  return goal.is_minimum ? *goal.value * clearance_of(goal) <= goal.limit
                         : *goal.value >= goal.limit * clearance_of(goal);
}

}  // namespace pmpp::test
