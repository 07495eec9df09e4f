#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "cli/learner.h"
#include "course/overview.h"

namespace pmpp::cli {
namespace {

constexpr std::size_t SUMMARY_COLUMN = 35;

std::string standing_cell(const ListedExercise& listed, const Palette& palette) {
  const Standing standing = listed.standing;
  const std::string word = fmt::format("{:7}", listed.is_fast == true      ? "fast"
                                               : standing == Standing::New ? ""
                                                                           : name_of(standing));
  return is_finished(standing)           ? palette.good(word)
         : standing == Standing::Failing ? palette.bad(word)
                                         : palette.doubtful(word);
}

std::string exercise_row(const ListedExercise& listed, bool is_next, const Palette& palette) {
  const NamedExercise& exercise = listed.exercise;
  const auto met = std::ranges::count(listed.goals, true, &ListedGoal::met);
  std::string missed;
  for (const ListedGoal& goal : listed.goals)
    missed += goal.met == false ? (missed.empty() ? "" : ", ") + goal.name : "";
  const std::string goals =
      fmt::format("{}/{}", is_finished(listed.standing) ? std::to_string(met) : "-", listed.goals.size());
  return fmt::format(
      "{} {:18} {} {:5} {}\n", is_next ? palette.bold(">") : " ", exercise.name, standing_cell(listed, palette), goals,
      missed.empty() ? fitted(exercise.summary, SUMMARY_COLUMN, stdout) : palette.doubtful("misses: " + missed));
}

}  // namespace

std::string list_text(const Study& study) {
  const Palette palette = palette_for(stdout);
  const auto [exercises, next, passed, done, fast] = overview_of(study);
  std::string text = palette.dim(fmt::format("  {:18} {:7} goals", "exercise", "status")) + "\n";
  std::string chapter;
  for (const ListedExercise& listed : exercises) {
    if (&listed == exercises.data() + study.path_length) {
      text += palette.dim("\nNot on the path " + study.path + ":") + "\n";
      chapter.clear();
    }
    if (std::exchange(chapter, listed.exercise.chapter) != listed.exercise.chapter)
      text += palette.bold(chapter) + "\n";
    text += exercise_row(listed, &listed.exercise == next, palette);
  }
  if (!study.progress) return text + fmt::format("\nTo begin, make a workspace: {} init FOLDER\n", program_name());
  return text + fmt::format("\n{} of {} passed, {} with every goal, {} fast.{}\n", passed, exercises.size(), done, fast,
                            next == nullptr ? "" : " Next is " + next->name + ".");
}

int list_command(bool json) {
  const Study study = open_study();
  print(json ? overview_json(overview_of(study)) : list_text(study));
  return PASSED;
}

}  // namespace pmpp::cli
