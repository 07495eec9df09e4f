#include "course/guidance.h"

#include <fmt/format.h>

#include <algorithm>

#include "course/reading.h"

namespace pmpp {
namespace {

std::string page_of(const Study& study, const NamedExercise& exercise, const fs::path& page) {
  return shown_page(study.progress ? std::optional(study.workspace()) : std::nullopt, exercise, page);
}

std::string lesson_of(const Study& study, const NamedExercise& exercise) {
  return page_of(study, exercise, fs::path("chapters") / exercise.chapter / "README.md");
}

std::string task_of(const Study& study, const NamedExercise& exercise) {
  return page_of(study, exercise, fs::path("chapters") / exercise.chapter / (exercise.name + ".md"));
}

std::string causes_of(const Study& study, const NamedExercise& exercise, const Result& result) {
  if (result.verdict != Verdict::Fail) return "";
  const Kind kind = std::ranges::find_if(result.findings, &Finding::fails)->kind;
  return page_of(study, exercise, fmt::format("docs/findings/{}.md", name_of(kind)));
}

bool misses_a_goal(const Result& result) {
  return std::ranges::any_of(result.goals, [](const GoalResult& goal) { return goal.met == false; });
}

}  // namespace

Beginning beginning_of(const Study& study, const NamedExercise& exercise) {
  return {lesson_of(study, exercise), task_of(study, exercise), shown_path(study.workspace().file_of(exercise))};
}

std::optional<Help> help_with(const Study& study, const NamedExercise& exercise, const Result& result) {
  if (result.verdict != Verdict::Fail && !misses_a_goal(result)) return std::nullopt;
  const std::optional<Passage> passage = passage_for(study.catalog, result);
  return Help{misses_a_goal(result), lesson_of(study, passage ? *passage->exercise : exercise),
              passage ? passage->heading : "", causes_of(study, exercise, result), task_of(study, exercise)};
}

HelpWithLimiter help_with(const Study& study, const NamedExercise& exercise, std::string_view limiter) {
  const std::optional<Passage> passage = passage_on(study.catalog, limiter, exercise.chapter);
  return {passage ? lesson_of(study, *passage->exercise) : "", passage ? passage->heading : "",
          page_of(study, exercise, "docs/timing.md")};
}

NextStep step_after(const Study& study, const NamedExercise& exercise, const Result& result) {
  using Action = NextStep::Action;
  if (result.verdict == Verdict::Fail && is_untouched(study.workspace(), exercise)) return {Action::Begin};
  if (result.verdict != Verdict::Pass) return {Action::Mend};
  if (!is_finished(standing_of(*study.progress, exercise))) return {Action::TryEveryCase};
  const NamedExercise* next = study.unfinished(&exercise);
  if (next == nullptr) return {Action::Finish};
  const bool ends_chapter = !misses_a_goal(result) && next > &exercise && next->chapter != exercise.chapter;
  return {Action::GoOn, next, next == study.unfinished(), ends_chapter ? lesson_of(study, exercise) : "",
          study.is_on_path(exercise) && !study.is_on_path(*next)};
}

}  // namespace pmpp
