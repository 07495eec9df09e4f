#include "judge/trial.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/errors.h"
#include "base/machine.h"
#include "judge/any_order.h"
#include "judge/catalog/elements.h"
#include "judge/comparison.h"
#include "judge/host_work.h"

namespace pmpp {
namespace {

/// A trial holds its arrays, expected values and marks, which come to a few times the arrays' size.
constexpr std::uint64_t MEMORY_PER_ARRAY_BYTE = 3;

struct TrialEnded {};

class JudgedTrial : public TrialInputs {
 public:
  JudgedTrial(Backend& backend, const TrialOptions& options, bool required, int repeat,
              std::map<int, std::string>& earlier_outputs, Outcome& outcome)
      : TrialInputs(outcome.name, options.seed, repeat, options.threads),
        backend_(backend),
        most_bytes_(options.most_bytes),
        required_(required),
        repeats_(repeat > 0),
        earlier_outputs_(earlier_outputs),
        outcome_(outcome) {}

  bool compared_all_outputs() const {
    const auto is_output = [](const HostArray& array) { return array.role != Role::Input; };
    return !compared_.empty() && std::ssize(compared_) == std::ranges::count_if(arrays(), is_output);
  }

 protected:
  Array<char> add(const std::string& name, Element element, Role role, const Shape& shape, const Fill& fill) override {
    bytes_ += std::accumulate(shape.begin(), shape.end(), Index{element_size(element)}, std::multiplies());
    if (bytes_ * MEMORY_PER_ARRAY_BYTE > usable_memory() || bytes_ > most_bytes_) end(CaseStatus::NotRun);
    return TrialInputs::add(name, element, role, shape, fill);
  }

  void call(const std::vector<Argument>& arguments) override {
    measure_arrays();
    given_to_solve_ = std::ssize(arrays());
    outcome_.printed.clear();
    backend_.call({arrays(), arguments, repeats_, required_}, outcome_);
    if (outcome_.status != CaseStatus::Passed) throw TrialEnded();
  }

  void compare(int output, const std::function<Expected(Index)>& expected) override {
    const HostArray& array = arrays()[output];
    const Comparison comparison{array, take_up(output), expected, earlier_outputs_[output]};
    fail_if(compare_values(comparison, *this), output);
    if (required_) earlier_outputs_[output].assign(static_cast<const char*>(comparison.written.data), array.bytes());
  }

  void hear(int output, const Objection& objection) override {
    fail_if(hear_objections({arrays()[output], take_up(output)}, objection, *this), output);
  }

  void match(const std::vector<Field>& fields, const std::vector<Index>& cuts) override {
    std::vector<WrittenField> parts;
    parts.reserve(fields.size());
    for (const Field& field : fields) parts.push_back({field, arrays()[field.array], take_up(field.array)});
    fail_if(match_records(parts, cuts, *this));
  }

  void free_tail(int output, Index start) override {
    require_result(output);
    TrialInputs::free_tail(output, start);
    measure_arrays();
  }

  const void* written(int output) override {
    require_result(output);
    return backend_.output(arrays()[output], output).data;
  }

 private:
  void measure_arrays() {
    outcome_.input_bytes = outcome_.output_bytes = outcome_.input_elements = outcome_.output_elements = 0;
    for (const HostArray& array : arrays()) {
      if (array.role != Role::Input) outcome_.output_elements += array.counted();
      if (array.role != Role::Input) outcome_.output_bytes += array.counted_bytes();
      if (array.role == Role::Output) continue;
      outcome_.input_bytes += array.bytes();
      outcome_.input_elements = std::max(outcome_.input_elements, array.size);
    }
  }

  void require_result(int output) const {
    if (output >= given_to_solve_ || arrays()[output].role == Role::Input)
      throw SetupError("the exercise looks for a result in " + arrays()[output].name + ", which solve has not written");
  }

  /// Begins to judge an output.
  Written take_up(int output) {
    require_result(output);
    backend_.require_defined(arrays()[output], output, outcome_);
    if (outcome_.status != CaseStatus::Passed) throw TrialEnded();
    compared_.insert(output);
    return backend_.output(arrays()[output], output);
  }

  /// Where records may come in any order, no one element is to blame.
  void fail_if(std::optional<Mismatch> mismatch, std::optional<int> output = {}) {
    if (!mismatch) return;
    if (output && mismatch->wrong) outcome_.wrong = {*output, *mismatch->wrong};
    outcome_.findings.insert(outcome_.findings.begin(), std::move(mismatch->finding));
    outcome_.output = std::move(mismatch->map);
    end(CaseStatus::Failed);
  }

  [[noreturn]] void end(CaseStatus status) {
    outcome_.status = status;
    throw TrialEnded();
  }

  Backend& backend_;
  std::uint64_t most_bytes_;
  bool required_;
  bool repeats_;
  std::map<int, std::string>& earlier_outputs_;
  Outcome& outcome_;
  std::uint64_t bytes_ = 0;
  Index given_to_solve_ = 0;  ///< how many arrays there were when it was called
  std::set<int> compared_;
};

/// A failed call or launch, or garbage copied to the host, is harmless until the case fails. Then it is the likeliest
/// cause, and comes first.
void blame_warnings(std::vector<Finding>& findings) {
  const auto is_failed_call = [](const Finding& finding) {
    return finding.kind == Kind::ApiError || finding.kind == Kind::InvalidLaunch;
  };
  const bool wrong_values = findings.front().kind == Kind::WrongResult;
  const auto is_cause = [&](const Finding& finding) {
    return is_failed_call(finding) || (wrong_values && finding.kind == Kind::Uninitialized);
  };
  for (Finding& finding : findings) {
    if (is_cause(finding)) finding.severity = Severity::Error;
  }
  std::ranges::stable_partition(findings, is_cause);
  if (findings.front().kind != Kind::InvalidLaunch) return;
  std::erase_if(findings, [](const Finding& finding) {
    return finding.kind == Kind::UnwrittenOutput || finding.kind == Kind::Uninitialized;
  });
}

}  // namespace

Outcome run_case(Backend& backend, const TrialOptions& options, const std::string& name) {
  const bool required = std::ranges::count(options.exercise.cases.required, name) > 0;
  Outcome outcome{name};
  std::map<int, std::string> earlier_outputs;
  try {
    for (int repeat = 0; repeat < (required ? 2 : 1); ++repeat) {
      outcome.call = repeat;
      JudgedTrial trial(backend, options, required, repeat, earlier_outputs, outcome);
      if (options.exercise.operations != nullptr) outcome.operations = options.exercise.operations(trial);
      options.exercise.trial(trial);
      if (!trial.compared_all_outputs())
        throw SetupError("the exercise " + options.exercise.name + " does not say what each of its outputs must hold");
      if (const std::optional<Finding> finding = find_host_work(backend, trial.arrays(), outcome)) {
        outcome.findings.insert(outcome.findings.begin(), *finding);
        outcome.status = CaseStatus::Failed;
        break;
      }
    }
  } catch (const TrialEnded&) {
    if (outcome.status == CaseStatus::Failed) blame_warnings(outcome.findings);
  }
  return outcome;
}

}  // namespace pmpp
