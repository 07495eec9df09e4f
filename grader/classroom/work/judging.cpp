#include "classroom/work/judging.h"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "base/text.h"
#include "classroom/isolation/events.h"
#include "classroom/isolation/isolation.h"
#include "classroom/near_miss.h"
#include "classroom/output/templates.h"
#include "classroom/prediction.h"
#include "classroom/speed.h"
#include "classroom/work/fingerprint.h"
#include "judge/profile/predict.h"
#include "report/bench.h"
#include "report/html/page.h"
#include "report/text.h"

namespace pmpp::classroom {
namespace {

/// More than this is a library's code, which says nothing of who wrote the file.
constexpr std::size_t MAX_PTX_BYTES = 1 << 20;

/// A scheduler that cancels a job, or a kernel that is short of memory, may end a compiler or a submission, and the
/// judge cannot tell that from the file's own fault. Such a failure counts only if it happens again.
bool may_be_an_accident(const Result& result) {
  if (result.verdict != Verdict::Fail) return false;
  const Finding& cause = result.findings.front();
  return cause.kind == Kind::CompileError || (cause.kind == Kind::Crash && cause.locations.empty());
}

CheckOptions heard_by(SandboxEvents& events, CheckOptions options) {
  options.confine = [&events, confine = options.confine](Command& command) {
    events.listen_to(command);
    confine(command);
  };
  return options;
}

/// Throws if the result is not the file's own doing, and leaves in it no text but the student's.
void vet(Result& result, const Task& task, SandboxEvents& events) {
  throw_if_interrupted();
  if (may_be_an_accident(result) && events.any_failed()) {
    const std::string said = trim(result.printed + result.findings.front().detail);
    throw SetupError(said.empty() ? "a sandbox could not be set up" : said);
  }
  if (result.verdict == Verdict::Fail && result.findings.front().sign == Sign::KilledFromOutside &&
      !events.any_went_over_a_cap())
    throw SetupError("the file's process was killed from outside, perhaps for want of memory");
  // The judge reads each included header again, where a path through /proc is another file than it was to the compiler.
  std::erase_if(result.sources, [&](const auto& text) { return !task.texts.contains(text.first); });
}

Result check_once(const Task& task, const NamedExercise& exercise, const CheckOptions& options) {
  SandboxEvents events;
  Result result = check({task.file, task.texts.at(task.file)}, exercise, heard_by(events, options));
  vet(result, task, events);
  return result;
}

Result check_twice_if_in_doubt(const Task& task, const NamedExercise& exercise, const CheckOptions& options) {
  try {
    Result result = check_once(task, exercise, options);
    if (!may_be_an_accident(result)) return result;
  } catch (const SetupError&) {
    throw_if_interrupted();
  }
  return check_once(task, exercise, options);
}

void summarise(const Result& result, const NamedExercise& exercise, Record& record) {
  record.verdict = result.verdict;
  record.on_gpu_alone = result.on_gpu_alone;
  const auto decides = [&](const Finding& one) {
    return result.verdict == Verdict::Fail ? one.fails() : one.kind == Kind::Unsupported;
  };
  if (const auto cause = std::ranges::find_if(result.findings, decides); cause != result.findings.end()) {
    record.kind = name_of(cause->kind);
    record.message = cause->message;
  }
  for (const GoalResult& goal : result.goals) record.goals[goal.name] = goal.met;
  const auto passed = std::ranges::count_if(result.cases, [](const CaseResult& one) {
    return !one.on_gpu && one.status == CaseStatus::Passed && one.by_kernels;
  });
  record.share_of_cases =
      static_cast<double>(passed) / static_cast<double>(exercise.cases.required.size() + exercise.cases.large.size());
  record.uses_library |= result.uses_library;
}

NamedExercise as_students_have_it(NamedExercise exercise) {
  const std::vector<std::string> hidden = std::exchange(exercise.cases.hidden, {});
  std::erase_if(exercise.cases.required, [&](const std::string& name) { return std::ranges::count(hidden, name) > 0; });
  return exercise;
}

/// Any text of the check with the hidden cases could give one away, so only the kind of its fault is taken over.
void add_hidden_failure(const Result& whole, Result& open, Record& record) {
  record.hidden_failure = trim(whole.failed_case + " " + record.kind) + ": " + record.message;
  record.message = whole.verdict == Verdict::Fail ? "it passes every case that you have, but fails a hidden one"
                                                  : "a hidden case could not be checked";
  open.verdict = whole.verdict;
  open.goals = whole.goals;
  open.findings = {
      {.kind = whole.verdict == Verdict::Fail ? whole.findings.front().kind : Kind::Unsupported,
       .message = record.message,
       .advice = "Read the task again, and think of sizes and values that it allows and you have not tried."}};
}

std::string replay_command(const Task& task, const char* command) {
  const std::string name = fs::path(task.file).filename();
  return fmt::format("pmpp {} {}{}", command, shell_word(name.starts_with('-') ? "./" + name : name),
                     name == task.exercise + ".cu" ? "" : " --exercise " + task.exercise);
}

}  // namespace

std::pair<Record, Reports> check_task(const Task& task, const NamedExercise& exercise, const CheckOptions& given) {
  CheckOptions options = given;
  Record record;
  std::string ptx;
  std::once_flag first_run;
  // The binary is read on its way to its first run, which saves compiling it again.
  options.confine = [&](const Command& command) {
    if (!is_runner(command)) return;
    std::call_once(first_run, [&] {
      const std::string binary = read_file(command.arguments.at(1));
      record.fingerprint = fingerprint_of(binary);
      record.uses_library = calls_a_library(binary);
      if (ptx_in(binary).size() <= MAX_PTX_BYTES) ptx = ptx_in(binary);
    });
  };
  const NamedExercise open = as_students_have_it(exercise);
  Result result = check_twice_if_in_doubt(task, open, options);
  summarise(result, open, record);
  if (result.verdict == Verdict::Pass && !exercise.cases.hidden.empty()) {
    const Result whole = check_twice_if_in_doubt(task, exercise, options);
    summarise(whole, exercise, record);
    if (whole.verdict != Verdict::Pass) add_hidden_failure(whole, result, record);
  }
  const std::string replay = replay_command(task, "check");
  return {record,
          {result_text(result, replay), result_section(result, replay), json_text(to_json(result)),
           record.uses_library ? "" : ptx}};
}

std::pair<Record, Reports> weigh_task(const Task& task, const NamedExercise& exercise, const CheckOptions& options) {
  const std::unique_ptr<Build> built = build({.sources = {{task.file, task.texts.at(task.file)}},
                                              .parameters = exercise.parameters,
                                              .include_folders = {fs::absolute(task.file).parent_path()},
                                              .confine = [](const Command&) {}});
  // It did compile for its check. A starter need not.
  if (built->failure && task.file != STARTER_FILE) throw SetupError("the file did not compile a second time");
  return {{.verdict = Verdict::Fail, .closeness = closeness_of(*built, exercise, options.seed)}, {}};
}

std::pair<Record, Reports> predict_task(const Task& task, const NamedExercise& exercise, const CheckOptions&) {
  const emulator::GpuModel gpu = shipped_gpu(task.predicted_for);
  const Forecast made = forecast({task.file, task.texts.at(task.file)}, exercise, task.timed_case, gpu);
  if (!made.prediction) return {{.message = "its time cannot be predicted, since " + made.obstacle}, {}};
  const std::string text =
      fmt::format("{} µs on {}, as predicted. To see what limits it:\n{} --gpu {} --case {}\n",
                  figure_text(made.prediction->microseconds), gpu.title, replay_command(task, "profile"),
                  task.predicted_for, shell_word(task.timed_case));
  return {{.predicted_microseconds = made.prediction->microseconds},
          {text, html::render("speed", {{"text", text}}, html::CLASSROOM_TEMPLATES)}};
}

std::pair<Record, Reports> time_task(const Task& task, const NamedExercise& exercise, CheckOptions options) {
  options.only_case = task.timed_case;
  SandboxEvents events;
  BenchResult result = time_against_tuned({task.file, task.texts.at(task.file)}, exercise, heard_by(events, options));
  vet(result.checked, task, events);
  const std::string text = bench_text(result, replay_command(task, "bench"));
  return {timing_record(result), {text, html::render("speed", {{"text", text}}, html::CLASSROOM_TEMPLATES)}};
}

}  // namespace pmpp::classroom
