#include "course/checking.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/installation.h"
#include "base/machine.h"
#include "base/text.h"
#include "course/targets.h"

namespace pmpp {
namespace {

/// Each case that is being emulated holds its own arrays, so memory grows with their number.
constexpr int MAX_CHECK_JOBS = 3;

const NamedExercise* chosen_in(const Study& study, const CheckRequest& request) {
  return request.exercise.empty() ? nullptr : &exercise_named(study.catalog, request.exercise);
}

std::vector<Target> targets_of(const Study& study, const std::vector<std::string>& words, const NamedExercise* chosen) {
  std::vector<Target> targets;
  for (const std::string& word : words)
    std::ranges::copy(find_targets(study.catalog, word, chosen), std::back_inserter(targets));
  return targets;
}

FileToCheck file_at(const Target& target, const char* verb, const NamedExercise* chosen) {
  return {*target.exercise, read_source(target.file), false,
          fmt::format("{} {} {}{}", program_name(), verb, shell_word(target.file),
                      chosen != nullptr ? " --exercise " + target.exercise->name : "")};
}

std::vector<std::string> named_or_current(const Study& study, const CheckRequest& request) {
  if (!request.targets.empty()) return request.targets;
  const NamedExercise* current = request.exercise.empty() ? study.unfinished() : chosen_in(study, request);
  return {(current != nullptr ? *current : study.catalog.all().back()).name};
}

}  // namespace

CheckOptions options_for(const CheckRequest& request) {
  return {.device = request.device,
          .seed = request.seed.value_or(random_seed()),
          .only_case = replace_all(request.only_case, " ", ""),
          .timeout = request.timeout,
          .jobs = std::min(core_count(), MAX_CHECK_JOBS),
          .shows_output = request.shows_output,
          .for_hopper = request.for_hopper};
}

FileToCheck work_to_check(const Study& study, const NamedExercise& exercise) {
  return {exercise, read_work(study.workspace(), exercise), true, program_name() + " check " + exercise.name};
}

std::vector<FileToCheck> files_to_check(const Study& study, const CheckRequest& request) {
  const NamedExercise* chosen = chosen_in(study, request);
  std::vector<FileToCheck> files;
  if (request.targets.empty()) {
    require_workspace();
    const NamedExercise* exercise = chosen != nullptr ? chosen : study.unfinished();
    if (exercise != nullptr) files.push_back(work_to_check(study, *exercise));
  }
  for (const Target& target : targets_of(study, request.targets, chosen)) {
    const bool is_own = study.progress && is_work(study.workspace(), *target.exercise, target.file);
    files.push_back(is_own ? work_to_check(study, *target.exercise) : file_at(target, "check", chosen));
    // Reports name the file as the learner did.
    files.back().source.path = target.file;
  }
  return files;
}

std::vector<FileToCheck> files_to_time(const Study& study, const CheckRequest& request) {
  const NamedExercise* chosen = chosen_in(study, request);
  std::vector<FileToCheck> files;
  for (const Target& target : targets_of(study, named_or_current(study, request), chosen))
    files.push_back(file_at(target, "bench", chosen));
  return files;
}

std::vector<FileToCheck> files_to_profile(const Study& study, const CheckRequest& request) {
  return files_to_check(study, {named_or_current(study, request), request.exercise});
}

Result check_file(Study& study, const FileToCheck& file, const CheckOptions& options) {
  Result result = check(file.source, file.exercise, options);
  if (file.is_work) record_check(*study.progress, file.exercise, file.source, result, options.only_case.empty());
  return result;
}

}  // namespace pmpp
