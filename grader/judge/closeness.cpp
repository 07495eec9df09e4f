#include "judge/closeness.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>
#include <unordered_map>

#include "base/errors.h"
#include "base/text.h"
#include "judge/catalog/elements.h"
#include "judge/host_work.h"

namespace pmpp {
namespace {

/// Each case that never ends takes seconds, and the larger ones would fare no better.
constexpr int MOST_UNFINISHED = 2;
/// In a smaller case, the host may fairly finish what kernels began, and that looks like doing it all.
constexpr std::uint64_t TELLING_INPUT_BYTES = 16 << 10;

/// What is known of one output that the trial has looked at.
struct SeenOutput {
  std::string name;
  std::vector<bool> took_work;  ///< for each element that counts
};

std::vector<bool> elements_that_took_work(const HostArray& output, const void* data,
                                          const std::deque<HostArray>& arrays) {
  const auto value = [&](Index i) { return load_element(output.element, data, i); };
  std::unordered_map<double, Index> counts;
  for (Index i = 0; i < output.counted(); ++i) {
    if (!std::isnan(value(i))) ++counts[value(i)];
  }
  std::pair<Index, double> commonest;
  for (const auto& [number, count] : counts) commonest = std::max(commonest, std::pair(count, number));
  std::vector<bool> took_work(output.counted());
  for (Index i = 0; i < output.counted(); ++i) {
    const auto has_it = [&](const HostArray& input) {
      if (input.role == Role::Output || i >= input.size) return false;
      return load_element(input.element, input.data.get(), i) == value(i);
    };
    const bool is_a_fill = value(i) == 0 || (commonest.first > 1 && value(i) == commonest.second);
    took_work[i] = !is_a_fill && std::ranges::none_of(arrays, has_it);
  }
  return took_work;
}

/// Passes all on to the emulator, and notes the outputs while the trial still has them.
class WatchedBackend : public Backend {
 public:
  explicit WatchedBackend(const BackendOptions& options) : device_(emulator_backend(options)) {}

  void call(const SolveCall& call, Outcome& outcome) override {
    arrays_ = &call.arrays;
    seen.clear();
    blank.clear();
    device_->call(call, outcome);
    for (int id = 0; outcome.status == CaseStatus::Passed && id < std::ssize(call.arrays); ++id) {
      const HostArray& array = call.arrays[id];
      if (array.role == Role::Input) continue;
      const Written written = device_->output(array, id);
      Index i = 0;
      while (i < array.size && is_poison(written.data, array.element, i)) ++i;
      if (i == array.size) blank.push_back(id);
    }
  }

  Written output(const HostArray& array, int id) override {
    Written written = device_->output(array, id);
    seen[id] = {array.name, elements_that_took_work(array, written.data, *arrays_)};
    return written;
  }

  int multiprocessors() const override { return device_->multiprocessors(); }
  std::string_view sent() const override { return device_->sent(); }

  std::map<int, SeenOutput> seen;
  std::vector<int> blank;  ///< the outputs that nothing wrote

 private:
  std::unique_ptr<Backend> device_;
  const std::deque<HostArray>* arrays_ = nullptr;
};

std::optional<double> mean_of(const std::vector<double>& shares) {
  if (shares.empty()) return std::nullopt;
  return std::reduce(shares.begin(), shares.end()) / static_cast<double>(shares.size());
}

/// Nothing if the case cannot tell work from none.
std::optional<double> share_of_case(const Outcome& outcome, const WatchedBackend& backend) {
  const bool is_wrong = outcome.status == CaseStatus::Failed;
  if (host_did_most(outcome) && !is_wrong && outcome.input_bytes < TELLING_INPUT_BYTES) return std::nullopt;
  if (host_did_most(outcome) || (is_wrong && !outcome.output)) return 0;
  std::vector<double> shares;
  for (const auto& [id, output] : backend.seen) {
    const bool is_the_wrong_one = is_wrong && outcome.output->array == output.name;
    double right = 0;
    double wrong = 0;
    for (std::size_t i = 0; i < output.took_work.size(); ++i) {
      if (is_the_wrong_one && outcome.output->marks[i] != OutputMap::Mark::Right) {
        ++wrong;
      } else if (output.took_work[i]) {
        ++right;
      }
    }
    if (right + wrong > 0) shares.push_back(right / (right + wrong));
    // A trial ends at its first wrong output. What it had only read by then has not been judged.
    if (is_the_wrong_one) break;
  }
  for (const int id : backend.blank) {
    if (is_wrong && !backend.seen.contains(id)) shares.push_back(0);
  }
  return mean_of(shares);
}

/// Calls `hear` after each case, which it calls once. A case that is left out has not been run.
void run_forgiving(const BackendOptions& options, const TrialOptions& trial, const std::vector<std::string>& names,
                   const std::function<void(const Outcome&, const WatchedBackend*)>& hear) {
  NamedExercise once = trial.exercise;
  once.cases.required.clear();
  std::optional<WatchedBackend> backend;
  int unfinished = 0;
  for (const std::string& name : names) {
    if (unfinished == MOST_UNFINISHED) {
      hear({name, CaseStatus::NotRun}, nullptr);
      continue;
    }
    if (!backend) backend.emplace(options);
    const Outcome outcome = run_case(*backend, {once, trial.seed}, name);
    if (std::ranges::count(outcome.findings, Sign::KilledFromOutside, &Finding::sign) > 0)
      throw SetupError("the file's process was killed, perhaps for want of memory");
    hear(outcome, &*backend);
    const bool has_crashed = std::ranges::count(outcome.findings, Kind::Crash, &Finding::kind) > 0;
    if (outcome.status == CaseStatus::NotRun && !has_crashed) ++unfinished;
    if (outcome.status != CaseStatus::Passed) backend.reset();
  }
}

bool is_a_slip(const Finding& finding) {
  constexpr std::array KINDS = {Kind::OutOfBounds, Kind::Misaligned,        Kind::UseAfterFree, Kind::Uninitialized,
                                Kind::Race,        Kind::BarrierDivergence, Kind::BadWarpMask};
  return std::ranges::count(KINDS, finding.kind) > 0 && finding.sign == Sign::None;
}

}  // namespace

Closeness closeness_of(const Build& build, const NamedExercise& exercise, std::uint64_t seed) {
  if (build.failure) return {};
  SourceMap sources(build);
  const std::vector<std::string>& required = exercise.cases.required;
  std::vector<std::string> names = required;
  names.insert(names.end(), exercise.cases.large.begin(), exercise.cases.large.end());

  std::vector<double> shares;
  const auto count_share = [&](const Outcome& outcome, const WatchedBackend* backend) {
    const bool has_output = outcome.status == CaseStatus::Passed || outcome.status == CaseStatus::Failed;
    if (const std::optional<double> share = has_output ? share_of_case(outcome, *backend) : 0) shares.push_back(*share);
  };
  run_forgiving({.build = build, .sources = sources, .forgives = true, .in_lockstep = true}, {exercise, seed}, names,
                count_share);
  Closeness closeness{mean_of(shares).value_or(0)};
  if (closeness.right == 0) return closeness;

  const SourceTexts texts = sources.texts();
  const auto note_faults = [&](const Outcome& outcome, const WatchedBackend*) {
    for (const Finding& finding : outcome.findings) {
      if (!is_a_slip(finding)) continue;
      NamedFault fault{finding.message};
      // A race is between two lines, and either may be in others too.
      for (const Location& place : finding.locations | std::views::take(finding.kind == Kind::Race ? 2 : 1))
        fault.line += trim(line_of(texts, place));
      if (std::ranges::none_of(closeness.faults, [&](const NamedFault& known) { return known.is_like(fault); }))
        closeness.faults.push_back(fault);
    }
  };
  run_forgiving({.build = build, .sources = sources, .forgives = true}, {exercise, seed}, required, note_faults);
  return closeness;
}

double gain_over(const Closeness& starter, const Closeness& file) {
  // A starter that is right, and only slow, has nothing to gain on.
  if (starter.faults.empty())
    return starter.right == 1 ? file.right : std::max(0.0, (file.right - starter.right) / (1 - starter.right));
  const auto is_gone = [&](const NamedFault& fault) {
    return std::ranges::none_of(file.faults, [&](const NamedFault& own) { return own.is_like(fault); });
  };
  return file.right * static_cast<double>(std::ranges::count_if(starter.faults, is_gone)) /
         static_cast<double>(starter.faults.size());
}

}  // namespace pmpp
