/// @file
/// A piece of work and its outcome, as they are stored and as they pass between processes.
#pragma once

#include "judge/check.h"
#include "judge/closeness.h"
#include "report/json.h"

namespace pmpp::classroom {

/// What is the same for the whole class.
struct Conditions {
  std::uint64_t seed = 0;
  bool on_gpu = false;
};

/// Digests of all else that makes a result.
struct Tooling {
  std::string grader{};  ///< its programs and libraries
  std::string exercise{};
  std::string toolkit{};
  std::string host_compiler{};
  std::string yardstick{};  ///< the tuned solution, for a timing
  std::string gpu{};
  bool is_private = false;  ///< the exercise

  bool operator==(const Tooling&) const = default;
};

/// One file to check, to time, or to weigh for partial credit.
struct Task {
  std::string exercise;
  std::string file;
  SourceTexts texts;         ///< of the file and its headers
  std::string timed_case{};  ///< the benchmark shape at which to time it, in place of a check
  Tooling tooling{};
  std::string predicted_for{};  ///< a GPU's name, if that time is to be predicted and not measured
  bool is_weighed = false;      ///< its closeness is wanted, in place of a check

  bool needs_the_gpu_alone() const { return !timed_case.empty() && predicted_for.empty(); }
  bool operator==(const Task&) const = default;
};

/// Medians from one run on one GPU.
struct Speed {
  std::string shape;
  double microseconds = 0;
  double tuned_microseconds = 0;
};

/// What scoring needs of a Result. It holds nothing that depends on the rubric.
struct Record {
  Verdict verdict = Verdict::Pass;
  std::string kind{};  ///< of the finding that decided the verdict
  std::string message{};
  std::map<std::string, std::optional<bool>> goals{};
  double share_of_cases = 0;  ///< of those that the emulator runs, that passed before one failed
  bool uses_library = false;
  std::string fingerprint{};  ///< of its compiled kernels
  std::string isolation{};
  bool on_gpu_alone = false;     ///< the emulator could not run it, and its values were right on a GPU
  std::optional<Speed> speed{};  ///< of a timed task. If that has none, `message` says why.
  std::optional<double> predicted_microseconds{};  ///< in the same way
  Closeness closeness{};                           ///< of a weighed task
  std::string hidden_failure{};                    ///< what went wrong in a hidden case, for the instructor alone
};

/// The whole Result in each of its forms, which are large, and are read for one student at a time.
struct Reports {
  std::string text{};
  std::string html{};
  std::string json = "{}";
  std::string ptx{};  ///< for the search for copies
};

Json json_of(const Task& task);
Json json_of(const Record& record);
Task task_from(const Json& json);
Record record_from(const Json& json);

}  // namespace pmpp::classroom
