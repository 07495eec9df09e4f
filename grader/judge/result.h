/// @file
/// What the judge concludes. Reports are made from these alone.
#pragma once

#include <pmpp/exercise.h>

#include <map>
#include <optional>

#include "emulator/checks/counts.h"
#include "protocol/finding.h"

namespace pmpp {

/// The text of each of the user's files, by the name that findings give it.
using SourceTexts = std::map<std::string, std::string>;

/// One line, without its end. "" if there is none.
std::string line_of(const SourceTexts& texts, const Location& place);

enum class Verdict : std::uint8_t { Pass, Fail, Unsupported };
enum class CaseStatus : std::uint8_t { Passed, Failed, NotRun, Unsupported };

/// As the JSON spells them.
std::string_view name_of(Verdict verdict);
std::string_view name_of(CaseStatus status);

struct CaseResult {
  std::string name;
  bool on_gpu = false;
  CaseStatus status = CaseStatus::Passed;
  bool by_kernels = true;  ///< false if the host did its work, as it may in a small case
};

struct GoalResult {
  std::string name;
  std::string counts;  ///< what the figure is, in words
  std::string at;      ///< the case
  double limit = 0;
  bool is_minimum = false;
  std::optional<bool> met{};      ///< absent if it is unknown
  std::optional<double> value{};  ///< absent if the case did not finish
  Location costliest{};
  std::string note{};         ///< why it is missed or unknown, if the figure does not say
  std::string limiter{};      ///< of a predicted time
  std::string explanation{};  ///< the exercise's own, for whoever misses it
};

/// An output beside what it should have been. It is kept only up to MAX_ELEMENTS.
struct OutputMap {
  static constexpr Index MAX_ELEMENTS = Index{1} << 21;
  enum class Mark : std::uint8_t { Right, Wrong, Unwritten };

  std::string array;
  Shape shape;
  std::vector<Mark> marks{};  ///< of the elements that count, which are the first
  /// These two are empty unless each element has one right value.
  std::vector<float> expected{};
  std::vector<float> actual{};
};

struct Result {
  std::string exercise;
  std::string chapter;
  std::string file;
  std::uint64_t seed = 0;
  Verdict verdict = Verdict::Pass;
  std::vector<Finding> findings{};  ///< errors first, and the cause before its effects
  std::vector<GoalResult> goals{};
  std::vector<CaseResult> cases{};
  std::string gpu{};                 ///< its name, if one took part
  bool on_gpu_alone = false;         ///< the emulator could not run it, and its values were right on a GPU
  bool asks_for_hopper = false;      ///< it was emulated as that, and would not be by itself
  bool uses_library = false;         ///< it launched a kernel of Thrust's or CUB's, in any case
  std::vector<std::string> notes{};  ///< what limits the verdict, such as a device that could not be used

  std::string failed_case{};
  bool fails_alone = false;   ///< whether that case also fails with no other before it
  std::string printed{};      ///< by the submission, in that case
  bool shows_output = false;  ///< the user asked for it, so a pass has that of every case
  std::optional<OutputMap> output{};

  /// The counters of the case that failed, or else of the first goal's case.
  std::string profiled_case{};
  emulator::Profile profile{};
  SourceTexts sources{};

  bool meets_all_goals() const;
};

inline constexpr const char* GOT_HOPPER = "It needs Hopper, so it ran as on a GPU of compute capability 9.0.";

/// Of a program with a `main`.
struct RunResult {
  std::vector<Finding> findings{};
  std::optional<int> exit_code{};  ///< the program's own, if it got that far
  emulator::Profile profile{};
  SourceTexts sources{};
  std::string predicted_for{};  ///< the GPU's title
  /// The predicted time of all the launches of each kernel, by its name with its template arguments.
  std::map<std::string, double> kernel_microseconds{};
  int interrupted_by = 0;     ///< a signal
  bool needs_hopper = false;  ///< it got that unasked
};

/// Fail if any finding is an error, and otherwise Unsupported if any is that.
Verdict verdict_of(const std::vector<Finding>& findings);

}  // namespace pmpp
