#include "judge/bench.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <future>

#include "base/errors.h"
#include "base/installation.h"
#include "base/machine.h"
#include "base/text.h"
#include "judge/catalog/case_name.h"
#include "judge/devices/gpu.h"
#include "judge/profile/profile.h"
#include "judge/trial.h"

namespace pmpp {
namespace {

/// Each of a submission's samples costs new inputs and expected values, so large shapes get only the fewest.
constexpr std::size_t FEWEST_SAMPLES = 3;
constexpr std::size_t MOST_SAMPLES = 15;
constexpr Seconds ENOUGH_TIME{2};  ///< for all the shapes together

Ceilings measure_ceilings() {
  const Finished measured = run_command({{library_folder() / "pmpp-gpu", "measure", timer_kernels()}});
  if (measured.status != 0) throw SetupError("cannot measure the GPU: " + trim(measured.output));
  const auto number = [&](const char* key) {
    return std::strtod(between(measured.output, key, "\n").c_str(), nullptr);
  };
  return {number("copy "), number("bus "), number("cache "), number("operations ")};
}

/// One file, loaded in a process of its own. If it needs what the stand-in runtime lacks, it is built again to hold the
/// GPU itself.
class Contender {
 public:
  Contender(std::unique_ptr<Build> built, std::optional<Seconds> timeout) : timeout_(timeout) {
    load(std::move(built));
  }

  const std::optional<Finding>& build_failure() const { return build_->failure; }
  bool holds_the_gpu() const { return build_->recipe.direct; }

  /// Makes `calls` timed calls on one set of inputs, and verifies what the last leaves.
  Outcome run(const TrialOptions& trial, const std::string& shape, int calls) {
    stopwatch_ = {calls};
    Outcome outcome = run_case(*backend_, trial, shape);
    if (outcome.status != CaseStatus::Unsupported) return outcome;
    Recipe recipe = build_->recipe;
    recipe.direct = true;
    load(build(recipe));
    return build_failure() ? Outcome{shape, CaseStatus::Failed, {*build_failure()}} : run(trial, shape, calls);
  }

  const std::vector<double>& microseconds() const { return stopwatch_.microseconds; }

 private:
  void load(std::unique_ptr<Build> built) {
    backend_.reset();
    build_ = std::move(built);
    sources_.emplace(*build_);
    if (!build_->failure) backend_ = gpu_backend({*build_, *sources_, timeout_, nullptr, &stopwatch_});
  }

  std::optional<Seconds> timeout_;
  std::unique_ptr<Build> build_;
  std::optional<SourceMap> sources_;
  Stopwatch stopwatch_;
  std::unique_ptr<Backend> backend_;
};

class Bench {
 public:
  /// Starts to build the peers, which can take longer than all else that comes before the timing.
  Bench(const NamedExercise& exercise, const CheckOptions& options, const std::vector<std::string>& peers,
        BenchResult& result)
      : exercise_(exercise), options_(options), result_(result), trial_{exercise, options.seed, core_count()} {
    for (const std::string& peer : peers) {
      if (fs::exists(exercise_.solution("." + peer))) peers_[peer] = start_peer(peer);
    }
  }

  void run(const SourceFile& submission, const std::vector<std::string>& shapes) {
    tell("compiling for the GPU");
    Recipe recipe = recipe_for(submission);
    recipe.confine = options_.confine;
    if (!options_.sees_own_folder) recipe.include_folders.clear();
    auto kernels = std::async(std::launch::async, timer_kernels);
    std::unique_ptr<Build> own = build(recipe);
    kernels.get();
    static const Ceilings ceilings = measure_ceilings();
    // A call that waits for the GPU has the host's delays in its time, so no compiler may be running.
    for (const auto& [peer, building] : peers_) building.wait();
    result_.ceilings = ceilings;
    result_.checked.gpu = find_gpu().gpu->name;
    time_shapes(std::move(own), shapes);
    if (result_.checked.verdict == Verdict::Fail) return result_.shapes.clear();
    for (auto& [peer, building] : peers_) time_peer(peer, building);
  }

 private:
  using Building = std::future<std::unique_ptr<Build>>;

  Building start_peer(const std::string& peer) const {
    return std::async(std::launch::async, [this, peer] {
      Recipe recipe = recipe_for(read_source(exercise_.solution("." + peer)));
      recipe.direct = peer == "library";
      return build(recipe);
    });
  }

  /// The submission's process ends with this call, so that nothing it leaves running can slow its peers.
  void time_shapes(std::unique_ptr<Build> built, const std::vector<std::string>& shapes) {
    Contender own(std::move(built), options_.timeout);
    if (own.build_failure()) return fail({.findings = {*own.build_failure()}});
    for (const std::string& shape : shapes) {
      if (!time_submission(own, shape, ENOUGH_TIME / shapes.size())) break;
    }
    result_.holds_the_clock = own.holds_the_gpu();
    result_.checked.on_gpu_alone = result_.checked.verdict == Verdict::Unsupported && !result_.shapes.empty();
  }

  Recipe recipe_for(const SourceFile& source) const {
    return {.sources = {source},
            .parameters = exercise_.parameters,
            .include_folders = {fs::absolute(source.path).parent_path()},
            .architecture = find_gpu().gpu->architecture(),
            .timed = true};
  }

  void tell(const std::string& doing) const {
    if (options_.progress) options_.progress(doing);
  }

  void fail(const Outcome& outcome) {
    Result& checked = result_.checked;
    checked.findings = outcome.findings;
    checked.verdict = verdict_of(outcome.findings);
    checked.failed_case = outcome.name;
    checked.printed = outcome.printed;
    if (!outcome.name.empty()) checked.cases.push_back({outcome.name, true, CaseStatus::Failed});
  }

  /// The same shape with whole numbers, if the exercise has those. A sum that skips elements is then plainly wrong.
  std::string exact_twin(const std::string& name) const {
    const bool has_whole =
        std::ranges::any_of(exercise_.cases.gpu, [](const std::string& one) { return case_has(one, "whole"); });
    return has_whole ? name + ",whole" : name;
  }

  bool time_submission(Contender& own, const std::string& name, Seconds enough) {
    tell("timing " + spaced_case(name));
    auto started = std::chrono::steady_clock::now();
    std::vector<double> samples;
    Outcome outcome;
    // The first call loads code and grows scratch memory, and does not count.
    for (std::size_t call = 0;
         call <= FEWEST_SAMPLES || (call <= MOST_SAMPLES && std::chrono::steady_clock::now() - started < enough);
         ++call) {
      outcome = own.run({exercise_, options_.seed + call, trial_.threads}, call == 0 ? exact_twin(name) : name, 1);
      if (outcome.status == CaseStatus::Failed) fail(outcome);
      if (outcome.status == CaseStatus::NotRun) result_.checked.cases.push_back({name, true, CaseStatus::NotRun});
      if (outcome.status != CaseStatus::Passed) return false;
      if (call == 0) started = std::chrono::steady_clock::now();
      if (call > 0) samples.push_back(own.microseconds()[0]);
    }

    const ShapeTiming shape{name, static_cast<double>(outcome.input_bytes + outcome.output_bytes), outcome.operations,
                            summarise(samples)};
    const double least = least_microseconds(exercise_.reads_every_input ? shape.bytes : 0, result_.ceilings);
    if (shape.own.microseconds < least) {
      const std::string message =
          fmt::format("a time of {:.1f} µs cannot be true: this GPU's memory needs {:.1f} µs for the data",
                      shape.own.microseconds, least);
      fail({.name = name, .findings = {{.kind = Kind::WrongResult, .message = message}}});
      return false;
    }
    result_.checked.cases.push_back({name, true});
    result_.shapes.push_back(shape);
    return true;
  }

  /// The workbook's own solutions are trusted not to replay, so one set of inputs serves all their calls.
  void time_peer(const std::string& peer, Building& building) {
    const auto leave_out = [&](const std::string& why) {
      result_.checked.notes.push_back(fmt::format("The {} solution is left out: {}.", peer, why));
    };
    try {
      Contender other(building.get(), std::nullopt);
      if (other.build_failure()) return leave_out(other.build_failure()->message);
      for (ShapeTiming& shape : result_.shapes) {
        tell("timing the " + peer + " solution at " + spaced_case(shape.name));
        const Outcome outcome = other.run(trial_, shape.name, MOST_SAMPLES + 1);
        if (outcome.status != CaseStatus::Passed)
          return leave_out(outcome.findings.empty() ? "it did not finish" : outcome.findings[0].message);
        shape.peers[peer] = summarise({other.microseconds().begin() + 1, other.microseconds().end()});
      }
    } catch (const SetupError& problem) {
      leave_out(problem.what());
    }
  }

  const NamedExercise& exercise_;
  const CheckOptions& options_;
  BenchResult& result_;
  TrialOptions trial_;
  std::map<std::string, Building> peers_;
};

/// Throws SetupError if there is nothing to time, or nothing to time it on.
std::vector<std::string> shapes_to_time(const NamedExercise& exercise, const CheckOptions& options) {
  if (!find_gpu().problem.empty()) {
    throw SetupError(fmt::format(
        "timing needs a GPU, and {}.\nWithout one, `{} profile` predicts the time and names what limits it.",
        find_gpu().problem, program_name()));
  }
  const std::string chosen = benchmark_shape(exercise, options.only_case);
  return options.only_case.empty() ? exercise.cases.benchmark : std::vector{chosen};
}

}  // namespace

BenchResult bench(const SourceFile& submission, const NamedExercise& exercise, const CheckOptions& options) {
  const std::vector<std::string> shapes = shapes_to_time(exercise, options);
  CheckOptions emulated = options;
  emulated.device = DeviceChoice::Emulator;
  emulated.only_case.clear();
  BenchResult result;
  Bench timing(exercise, options, {"library", "tuned"}, result);
  result.checked = check(submission, exercise, emulated);
  if (result.checked.verdict != Verdict::Fail) timing.run(submission, shapes);
  return result;
}

BenchResult time_against_tuned(const SourceFile& passed, const NamedExercise& exercise, const CheckOptions& options) {
  BenchResult result{{exercise.name, exercise.chapter, passed.path, options.seed}};
  const std::vector<std::string> shapes = shapes_to_time(exercise, options);
  Bench(exercise, options, {"tuned"}, result).run(passed, shapes);
  return result;
}

}  // namespace pmpp
