#include "judge/trace.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <ranges>

#include "base/errors.h"
#include "base/text.h"
#include "inspect/replay/recorder.h"
#include "judge/catalog/limits.h"
#include "judge/catalog/unsolved_trial.h"
#include "judge/causes.h"
#include "judge/focus.h"
#include "judge/schedule.h"

namespace pmpp {
namespace {

using inspect::Recorder;
using inspect::Recording;
using inspect::ThreadId;

/// In elements of its largest array.
constexpr Index LEAST_OF_A_SMALL_CASE = 200;
constexpr Index MOST_OF_A_SMALL_CASE = 20'000;

/// Runs it under a recorder. Of a program, the outcome has only the findings.
using Run = std::function<Outcome(Recorder&)>;

bool holds_whole(const Recording& recording, const ThreadId& thread) {
  return recording.extent != Recording::Extent::CutShort && std::ranges::any_of(recording.steps, [&](const auto& step) {
           return step.launch == thread.launch && step.block == thread.block;
         });
}

/// The thread's own launch, or if that was left open, each that has such a thread.
std::vector<ThreadId> threads_at(const Recording& recording, const Focus& focus) {
  std::vector<ThreadId> threads;
  for (const inspect::Step& step : recording.steps) {
    const inspect::LaunchShape& launch = recording.launches[step.launch];
    const auto thread = inspect::index_in(launch.block, focus.thread.value_or(Dim3{0, 0, 0}));
    const bool is_new = threads.empty() || threads.back().launch != step.launch;
    if (is_new && thread && inspect::index_in(launch.grid, focus.block.value_or(Dim3{0, 0, 0})) == step.block)
      threads.push_back({step.launch, step.block, *thread});
  }
  return threads;
}

/// The first run shows who matters. If it had no room for them, a second records only them.
void follow(const Focus& focus, const Run& run, Trace& trace) {
  const bool is_named = focus.block || focus.thread || focus.launch;
  inspect::Selection selection{.launch = focus.launch, .most_steps = MOST_RECORDED_STEPS};
  if (is_named) selection.block = focus.block.value_or(Dim3{0, 0, 0});
  if (is_named && !focus.with_others) selection.thread = focus.thread.value_or(Dim3{0, 0, 0});
  std::optional<Recorder> recorder(selection);
  Outcome outcome = run(*recorder);
  if (outcome.status == CaseStatus::Failed && outcome.call != 0) {
    selection.call = outcome.call;
    outcome = run(recorder.emplace(selection));
  }
  trace.findings = outcome.findings;
  if (std::ranges::count(trace.findings, Kind::CompileError, &Finding::kind) > 0) return;

  std::vector<ThreadId> wanted;
  if (!focus.element.empty()) {
    trace.element = element_named(focus.element, recorder->arrays());
  } else if (outcome.wrong && !is_named) {
    trace.element = {outcome.wrong->array, outcome.wrong->index};
  }
  if (trace.element) {
    if (const auto writer = recorder->last_writer({trace.element->first, trace.element->second})) {
      wanted = {*writer};
    } else if (!focus.element.empty()) {
      throw SetupError("no thread writes " + focus.element + ". To follow one anyway, give --block and --thread.");
    } else {
      trace.element.reset();
    }
  }
  trace.recording = recorder->finish();
  if (wanted.empty() && !is_named && !trace.recording.marks.empty()) {
    const std::vector<inspect::Mark::Side>& sides = trace.recording.marks[0].sides;
    for (auto side = sides.rbegin(); side != sides.rend(); ++side) wanted.push_back(side->thread);
  }
  if (!focus.with_others && !wanted.empty()) wanted.resize(1);

  const auto is_held = [&](const ThreadId& thread) { return holds_whole(trace.recording, thread); };
  const bool lacks_the_first = wanted.empty() && !is_named && trace.recording.extent != Recording::Extent::Whole;
  if (!std::ranges::all_of(wanted, is_held) || (lacks_the_first && !focus.with_others)) {
    selection.blocks_of = wanted;
    if (wanted.empty()) selection.block = Dim3{0, 0, 0};
    if (!focus.with_others)
      selection.thread =
          wanted.empty() ? Dim3{0, 0, 0} : trace.recording.launches[wanted[0].launch].block.place(wanted[0].thread);
    run(recorder.emplace(selection));
    trace.recording = recorder->finish();
  }
  trace.threads = wanted.empty() ? threads_at(trace.recording, focus) : std::vector{wanted[0]};
  if (trace.threads.empty() && is_named) refuse_focus(focus, trace.recording.launches);
}

Recipe recipe_of(const SourceFile& submission, const NamedExercise& exercise, bool debug, bool for_hopper = false) {
  return {.sources = {submission},
          .parameters = exercise.parameters,
          .include_folders = {fs::absolute(submission.path).parent_path()},
          .for_hopper = for_hopper,
          .debug = debug};
}

std::string telling_case(const SourceFile& submission, const TrialOptions& trial, bool for_hopper) {
  const std::unique_ptr<Build> built = build(recipe_of(submission, trial.exercise, false, for_hopper));
  if (built->failure) return small_case(trial.exercise);
  SourceMap sources(*built);
  const Outcome last = emulate_cases({*built, sources}, trial, trial.exercise.cases.required).back();
  return last.status == CaseStatus::Failed ? last.name : small_case(trial.exercise);
}

}  // namespace

std::string small_case(const NamedExercise& exercise) {
  const auto unfitness = [&](const std::string& name) {
    UnsolvedTrial trial(name);
    trial.run(exercise);
    const Index largest = std::ranges::max(trial.arrays() | std::views::transform(&HostArray::size));
    const auto is_tiny = [](const std::string& part) { return part.ends_with("=1") || part.ends_with("=2"); };
    return std::pair(largest < LEAST_OF_A_SMALL_CASE || largest > MOST_OF_A_SMALL_CASE,
                     std::ranges::count_if(split(name, ','), is_tiny));
  };
  return std::ranges::min(exercise.cases.required, {}, unfitness);
}

void prepare_trace(const SourceFile& submission, const NamedExercise& exercise) {
  build(recipe_of(submission, exercise, true));
}

Trace trace(const SourceFile& submission, const NamedExercise& exercise, const std::string& case_name,
            std::uint64_t seed, const Focus& focus) {
  const TrialOptions trial{.exercise = exercise, .seed = seed, .most_bytes = MOST_BYTES_OF_A_CHOSEN_CASE};
  Trace made{exercise.name,
             case_name.empty() ? telling_case(submission, trial, focus.for_hopper) : case_named(exercise, case_name),
             seed};
  const std::unique_ptr<Build> built = build(recipe_of(submission, exercise, true, focus.for_hopper));
  SourceMap sources(*built);
  made.sources = sources.texts();
  const auto run = [&](Recorder& recorder) {
    if (built->failure) return Outcome{.findings = {*built->failure}};
    const auto device = emulator_backend(
        {.build = *built, .sources = sources, .patience = PATIENCE_WITHOUT_OPTIMISER, .inspector = &recorder});
    Outcome outcome = run_case(*device, trial, made.case_name);
    if (outcome.status == CaseStatus::NotRun) refuse_as_too_large(made.case_name);
    return outcome;
  };
  follow(focus, run, made);
  return made;
}

Trace trace(RunOptions program, const Focus& focus) {
  const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
  program.output = STDERR_FILENO;
  program.for_hopper = focus.for_hopper;
  Trace made;
  const auto run = [&](Recorder& recorder) {
    program.inspector = &recorder;
    RunResult result = run_program(program);
    if (result.interrupted_by != 0) throw Interrupted{result.interrupted_by};
    program.output = nowhere.get();
    made.sources = std::move(result.sources);
    return Outcome{.findings = std::move(result.findings)};
  };
  follow(focus, run, made);
  return made;
}

}  // namespace pmpp
