#include "classroom/speed.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "classroom/work/tooling.h"

namespace pmpp::classroom {

std::string shape_to_time(const Scheme& scheme, const NamedExercise& exercise) {
  return scheme.speed_case.empty() ? exercise.cases.benchmark.back() : scheme.speed_case;
}

const Scheme* first_measured(const Rubric& rubric) {
  const auto found =
      std::ranges::find_if(rubric.exercises, [](const Scheme& one) { return is_timed(one) && one.speed_gpu.empty(); });
  return found != rubric.exercises.end() ? &*found : nullptr;
}

void require_timeable(const Rubric& rubric, const Catalog& catalog) {
  for (const Scheme& scheme : rubric.exercises) {
    const NamedExercise& exercise = *catalog.find(scheme.exercise);
    const fs::path yardstick = exercise.solution(scheme.speed_gpu.empty() ? ".tuned" : "");
    if (!is_timed(scheme) || (!exercise.cases.benchmark.empty() && fs::exists(yardstick))) continue;
    throw SetupError(fmt::format("{}: points for speed need a benchmark shape and {}. Set speed = 0 for {}",
                                 scheme.speed_place, yardstick.string(), exercise.name));
  }
}

void plan_timings(StudentMark& student, const Rubric& rubric, const Catalog& catalog, const Journal& journal) {
  for (std::size_t i = 0; i < student.exercises.size(); ++i) {
    ExerciseMark& one = student.exercises[i];
    const Scheme& scheme = rubric.exercises[i];
    if (!is_timed(scheme) || one.task.empty() || one.is_frozen) continue;
    const std::optional<Record> checked = journal.record(one.task);
    if (!checked || !earns_a_pass(*checked, scheme)) continue;
    Task task = journal.task(one.task);
    task.timed_case = shape_to_time(scheme, *catalog.find(scheme.exercise));
    task.predicted_for = scheme.speed_gpu;
    if (task.needs_the_gpu_alone()) task.tooling.yardstick = solutions_digest(*catalog.find(scheme.exercise));
    one.timing_task = one.task + "+speed";
    journal.add(one.timing_task, task);
  }
}

Record timing_record(const BenchResult& result) {
  const Result& checked = result.checked;
  if (checked.verdict != Verdict::Pass) {
    const std::string cause = checked.findings.empty() ? "" : ": " + checked.findings.front().message;
    return {.verdict = checked.verdict, .message = "it failed while it was timed" + cause};
  }
  if (result.shapes.empty()) return {.message = "timing it took too much time or memory"};
  if (result.holds_the_clock)
    return {.message = "it can be timed only in its own process, where it could forge a time"};
  const ShapeTiming& shape = result.shapes.front();
  const auto tuned = shape.peers.find("tuned");
  if (tuned == shape.peers.end())
    throw SetupError(checked.notes.empty() ? "the tuned solution could not be timed" : checked.notes.back());
  return {.speed = Speed{shape.name, shape.own.microseconds, tuned->second.microseconds}};
}

}  // namespace pmpp::classroom
