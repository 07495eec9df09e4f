#include "cli/learner.h"

#include <fmt/format.h>

#include "base/text.h"
#include "course/guidance.h"
#include "course/overview.h"
#include "course/reading.h"

namespace pmpp::cli {
namespace {

std::string pointer(const char* label, const std::string& text) {
  return text.empty() ? ""
                      : fmt::format("  {} {}\n", palette_for(stdout).dim(fmt::format("{:6}", label)), printable(text));
}

std::string lesson_pointer(const std::string& lesson, const std::string& heading) {
  return pointer("lesson", heading.empty() ? lesson : fmt::format("{}, at \"{}\"", lesson, heading));
}

std::string speed_pointer(const Guide& guide, const NamedExercise& exercise) {
  return guide.has_keys || exercise.cases.benchmark.empty()
             ? ""
             : fmt::format("\nHow fast is it? {} profile {}\n", program_name(), exercise.name);
}

std::string hint_pointer(const Guide& guide, const NamedExercise& exercise) {
  return guide.has_keys || hints_for(exercise).empty() ? ""
                                                       : pointer("hint", program_name() + " hint " + exercise.name);
}

/// For a failure that a thread's way can show.
std::string trace_pointer(const NamedExercise& exercise, const Result& result) {
  constexpr std::array KINDS = {Kind::WrongResult, Kind::OutOfBounds, Kind::Race, Kind::BarrierDivergence};
  if (result.findings.empty() || std::ranges::count(KINDS, result.findings[0].kind) == 0 || !result.fails_alone ||
      result.cases.back().on_gpu)
    return "";
  const bool is_named_after_it = fs::path(result.file).filename().string().starts_with(exercise.name + ".");
  return pointer("trace", fmt::format("{} trace {}{} --case {} --seed {}", program_name(), shell_word(result.file),
                                      is_named_after_it ? "" : " --exercise " + exercise.name,
                                      shell_word(result.failed_case), result.seed));
}

std::string beginning_text(const Study& study, const NamedExercise& exercise) {
  const auto [lesson, task, file] = beginning_of(study, exercise);
  return pointer("lesson", lesson) + pointer("task", task) + pointer("edit", file);
}

std::string going_on_text(const Guide& guide, const NextStep& step, bool may_stay) {
  const NamedExercise& next = *step.next;
  const std::string command = program_name() + " check" + (step.is_first_unfinished ? "" : " " + next.name);
  const std::string more =
      step.more_to_try.empty() ? "" : "\nThere is more to try at the end of " + step.more_to_try + "\n";
  const std::string end =
      step.ends_path ? "\nThat completes the path " + guide.study.path + ". The other exercises follow.\n" : "";
  return fmt::format("{}\n{} {}: {}\n{}{}", printable(more + end), may_stay ? "Or go on to" : "Next is",
                     palette_for(stdout).bold(next.name), printable(next.summary), beginning_text(guide.study, next),
                     pointer("then", guide.has_keys ? "press n, or save that file" : command));
}

}  // namespace

CheckOptions in_view(CheckOptions options, const std::string& label) {
  options.progress = [label, status = std::make_shared<StatusLine>()](const std::string& doing) {
    status->show(label + ": " + doing);
  };
  return options;
}

std::string Guide::help(const NamedExercise& exercise, const Result& result) const {
  const std::optional<Help> found = help_with(study, exercise, result);
  if (!found) return "";
  const auto& [is_for_goals, lesson, heading, causes, task] = *found;
  const std::string lines = lesson_pointer(lesson, heading) + pointer("causes", causes) + pointer("task", task) +
                            trace_pointer(exercise, result) + hint_pointer(*this, exercise);
  if (lines.empty()) return "";
  return (is_for_goals ? "\nThe answers are right. To meet every goal too:\n" : "\nFor help:\n") + lines;
}

std::string Guide::after_check(const NamedExercise& exercise, const Result& result) const {
  using Action = NextStep::Action;
  const NextStep step = step_after(study, exercise, result);
  std::string helped = help(exercise, result);
  switch (step.action) {
    case Action::Begin:
      return "\nThis is still the starter, so it has to fail. Begin here:\n" + beginning_text(study, exercise) +
             hint_pointer(*this, exercise);
    case Action::TryEveryCase:
      return fmt::format("{}\nTo try every case of the file as it is now: {} check {}\n", helped, program_name(),
                         exercise.name);
    case Action::GoOn: return helped + speed_pointer(*this, exercise) + going_on_text(*this, step, !helped.empty());
    case Action::Finish: return helped + "\n" + ending();
    case Action::Mend: break;
  }
  return helped;
}

std::string Guide::after_profile(const NamedExercise& exercise, const ProfileResult& result) const {
  if (!result.forecast.prediction) return result.checked.verdict == Verdict::Fail ? help(exercise, result.checked) : "";
  const timing::Limiter limiter = timing::worst_of(result.forecast.prediction->causes).first;
  const auto [lesson, heading, model] = help_with(study, exercise, timing::words_for(limiter).name);
  return "\n" + lesson_pointer(lesson, heading) + pointer("model", model);
}

std::string Guide::ending() const {
  const Overview overview = overview_of(study);
  std::string short_of_goals;
  for (const ListedExercise& listed : overview.exercises)
    short_of_goals += listed.standing == Standing::Passed ? " " + listed.exercise.name : "";
  const std::string passed = palette_for(stdout).good(fmt::format("All {} exercises pass", overview.exercises.size()));
  return short_of_goals.empty()
             ? fmt::format("{}, with every goal met. {} profile NAME says how fast each is.\n", passed, program_name())
             : fmt::format("{}. These still miss a goal:{}\n", passed, short_of_goals);
}

}  // namespace pmpp::cli
