#include "judge/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <random>

#include "base/errors.h"
#include "base/machine.h"
#include "judge/catalog/case_name.h"
#include "judge/catalog/limits.h"
#include "judge/causes.h"
#include "judge/devices/gpu.h"
#include "judge/flat_indices.h"
#include "judge/goals.h"
#include "judge/hopper.h"
#include "judge/host_work.h"
#include "judge/schedule.h"

namespace pmpp {
namespace {

/// How many of the smallest cases are enough to show a variable that was never set.
constexpr std::size_t CASES_FOR_A_SECOND_LOOK = 4;

class Check {
 public:
  Check(const SourceFile& submission, const NamedExercise& exercise, const CheckOptions& options)
      : exercise_(exercise),
        options_(options),
        trial_{exercise, options.seed},
        recipe_{.sources = {submission}, .parameters = exercise.parameters, .confine = options.confine},
        result_{exercise.name, exercise.chapter, submission.path, options.seed} {
    if (options.sees_own_folder) recipe_.include_folders = {fs::absolute(submission.path).parent_path()};
    result_.sources[submission.path] = submission.text;
    result_.goals = judge_goals(exercise.goals, {});
    result_.shows_output = options.shows_output;
  }

  Result run() {
    const std::optional<Gpu> gpu = choose_gpu();
    std::vector<std::string> all = exercise_.checked_cases();
    std::vector<std::string> emulated = exercise_.cases.required;
    emulated.insert(emulated.end(), exercise_.cases.large.begin(), exercise_.cases.large.end());
    bool is_users_own = false;
    if (!options_.only_case.empty()) {
      const std::string name = case_named(exercise_, options_.only_case);
      is_users_own = std::ranges::count(exercise_.all_cases(), name) == 0;
      if (is_users_own) trial_.most_bytes = MOST_BYTES_OF_A_CHOSEN_CASE;
      emulated.assign(is_users_own || std::ranges::count(emulated, name) > 0 ? 1 : 0, name);
      all = {name};
    }

    recipe_.for_hopper =
        options_.for_hopper.value_or(gpu && emulator::GpuModel{.capability = gpu->capability}.is_hopper());
    result_.asks_for_hopper = recipe_.for_hopper;
    // With a core to spare, the GPU's build is made while the emulator's is.
    std::future<std::unique_ptr<Build>> for_gpu;
    if (gpu)
      for_gpu =
          std::async(options_.jobs > 1 ? std::launch::async : std::launch::deferred, build, recipe_for(*gpu, false));
    if (!emulated.empty()) on_emulator(emulated);
    const bool was_too_large = is_users_own && !result_.cases.empty() && result_.cases[0].status == CaseStatus::NotRun;
    if ((emulated.empty() || was_too_large) && !gpu) refuse_as_too_large(all[0]);
    if (gpu && !log_.has_error()) {
      tell("compiling for the GPU");
      on_gpu(*gpu, *for_gpu.get(), all);
    }
    result_.findings = with_flat_indices_named(log_.findings(), result_.sources);
    result_.verdict = verdict_of(result_.findings);
    if (result_.verdict != Verdict::Pass) result_.goals = judge_goals(exercise_.goals, {});
    return std::move(result_);
  }

 private:
  std::optional<Gpu> choose_gpu() {
    if (options_.device == DeviceChoice::Emulator) return std::nullopt;
    const GpuSearch& search = find_gpu();
    if (search.problem.empty()) return search.gpu;
    if (options_.device == DeviceChoice::Gpu)
      throw SetupError("cannot use a GPU: " + search.problem + ". To grade without one, leave out --device gpu.");
    if (search.gpu) result_.notes.push_back("The GPU was not used: " + search.problem + ".");
    return std::nullopt;
  }

  void tell(const std::string& doing) const {
    if (options_.progress) options_.progress(doing);
  }

  CasesDone counter(const std::string& device, std::size_t total) const {
    auto done = [=, this](std::size_t count) {
      tell(fmt::format("{} of {} cases done on the {}", count, total, device));
    };
    done(0);
    return done;
  }

  void on_emulator(const std::vector<std::string>& names) {
    tell("compiling");
    const std::unique_ptr<Build> built = build(recipe_);
    if (built->failure) return log_.add(*built->failure);
    SourceMap sources(*built);
    result_.sources = sources.texts();
    BackendOptions backend{*built, sources, options_.timeout};
    std::vector<Outcome> outcomes =
        emulate_cases(backend, trial_, names, options_.jobs, counter("emulator", names.size()));
    if (!built->recipe.for_hopper && turns_out_to_need_hopper(outcomes.back(), result_.sources)) {
      recipe_.for_hopper = true;
      return on_emulator(names);
    }
    // That this machine has a Hopper must not cost a verdict. The GPU itself still runs the code for it.
    if (result_.asks_for_hopper && !options_.for_hopper && outcomes.back().status == CaseStatus::Unsupported) {
      recipe_.for_hopper = result_.asks_for_hopper = false;
      return on_emulator(names);
    }
    if (built->recipe.for_hopper && !result_.asks_for_hopper) result_.notes.emplace_back(GOT_HOPPER);
    const auto failed = [&] { return outcomes.back().status == CaseStatus::Failed; };
    if (failed()) {
      tell("looking for the cause");
      if (auto again = retry_without_moved_code(outcomes.back(), backend, trial_, names, options_.jobs))
        outcomes = std::move(*again);
    }
    if (failed()) {
      explain_wrong_output(outcomes.back(), backend, trial_);
    } else if (built->notes.warns_of_unset_variable) {
      const std::vector<std::string> smallest(
          names.begin(), names.begin() + std::min<Index>(std::ssize(names), CASES_FOR_A_SECOND_LOOK));
      if (auto found = look_without_optimiser(backend, trial_, smallest)) outcomes = {std::move(*found)};
    }
    if (!failed() && outcomes.back().status != CaseStatus::Unsupported) require_a_kernel(outcomes);
    if (failed()) result_.fails_alone = fails_alone(outcomes, backend);

    if (!failed()) result_.goals = judge_goals(exercise_.goals, outcomes, pacer_for(backend, exercise_));
    const bool has_goal_case = !failed() && !exercise_.goals.empty() &&
                               std::ranges::count(outcomes, exercise_.goals[0].at, &Outcome::name) > 0;
    const Outcome& profiled =
        has_goal_case ? *std::ranges::find(outcomes, exercise_.goals[0].at, &Outcome::name) : outcomes.back();
    result_.profiled_case = profiled.name;
    result_.profile = profiled.profile;
    record(outcomes, false);
  }

  /// A wrong output may come from what an earlier case left behind, and would then not show in a replay of one case.
  bool fails_alone(const std::vector<Outcome>& outcomes, const BackendOptions& backend) const {
    const Outcome& failed = outcomes.back();
    const Kind kind = failed.findings.front().kind;
    const bool had_own_process = outcomes.size() == 1 || std::ranges::count(exercise_.cases.required, failed.name) == 0;
    return had_own_process || kind == Kind::Timeout ||
           emulate_cases(backend, trial_, {failed.name}).back().status == CaseStatus::Failed;
  }

  void on_gpu(const Gpu& gpu, const Build& built, const std::vector<std::string>& names) {
    const bool passed_emulator = !result_.cases.empty() && verdict_of(log_.findings()) == Verdict::Pass;
    std::vector<Outcome> outcomes = outcomes_of(built, names);
    if (!outcomes.empty() && outcomes.back().status == CaseStatus::Unsupported) {
      const Finding lack = outcomes.back().findings.back();
      if (passed_emulator) {
        result_.notes.push_back("On the GPU only its values were checked, since " + lack.message + ".");
      } else if (verdict_of(log_.findings()) == Verdict::Pass) {
        log_.add(lack);
      }
      tell("compiling for the GPU");
      outcomes = outcomes_of(*build(recipe_for(gpu, true)), names);
    }
    if (outcomes.empty()) return;
    result_.gpu = gpu.name;
    result_.fails_alone = outcomes.back().status == CaseStatus::Failed;
    record(outcomes, true);
    result_.on_gpu_alone = verdict_of(log_.findings()) == Verdict::Unsupported;
  }

  Recipe recipe_for(const Gpu& gpu, bool direct) const {
    Recipe recipe = recipe_;
    recipe.architecture = gpu.architecture();
    recipe.for_hopper = false;
    recipe.direct = direct;
    return recipe;
  }

  /// None if the file did not build for the GPU.
  std::vector<Outcome> outcomes_of(const Build& built, const std::vector<std::string>& names) {
    if (built.failure) {
      if (result_.cases.empty() && log_.findings().empty())
        throw SetupError("the file does not build for this GPU: " + built.failure->message);
      result_.notes.push_back("The GPU was not used, since the file does not build for it: " + built.failure->message +
                              ".");
      return {};
    }
    SourceMap sources(built);
    return run_cases_on_gpu({built, sources, options_.timeout}, {exercise_, options_.seed, core_count()}, names,
                            counter("GPU", names.size()));
  }

  void record(const std::vector<Outcome>& outcomes, bool on_gpu) {
    const Outcome& last = outcomes.back();
    if (last.status == CaseStatus::Failed) {
      result_.failed_case = last.name;
      result_.printed = last.printed;
      result_.output = last.output;
    }
    for (const Finding& finding : last.findings) log_.add(finding);
    for (const Outcome& outcome : outcomes) {
      result_.cases.push_back({outcome.name, on_gpu, outcome.status, !host_took_part(outcome)});
      if (options_.shows_output && last.status != CaseStatus::Failed && !outcome.printed.empty()) {
        result_.printed += fmt::format("[{}{}]\n{}{}", spaced_case(outcome.name), on_gpu ? ", on the GPU" : "",
                                       outcome.printed, outcome.printed.ends_with('\n') ? "" : "\n");
      }
      result_.uses_library |= outcome.library_launches > 0;
      for (const Finding& finding : outcome.findings) log_.add(finding);
    }
  }

  const NamedExercise& exercise_;
  const CheckOptions& options_;
  TrialOptions trial_;
  Recipe recipe_;
  Result result_;
  FindingLog log_;
};

}  // namespace

Result check(const SourceFile& submission, const NamedExercise& exercise, const CheckOptions& options) {
  return Check(submission, exercise, options).run();
}

std::uint64_t random_seed() { return std::random_device()() % 1'000'000'000; }

}  // namespace pmpp
