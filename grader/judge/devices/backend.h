/// @file
/// A device with a submission loaded on it: the emulator, or a GPU.
#pragma once

#include "exercises/support/inputs.h"
#include "judge/compile/source_map.h"
#include "judge/devices/session.h"
#include "judge/result.h"

namespace pmpp {

/// All that one case showed. The counts are those of its last call.
struct Outcome {
  std::string name;
  CaseStatus status = CaseStatus::Passed;
  std::vector<Finding> findings{};
  std::string printed{};
  std::optional<OutputMap> output{};

  emulator::Profile profile{};
  std::uint64_t input_bytes = 0;
  std::uint64_t output_bytes = 0;
  double operations = 0;      ///< if the exercise counts them
  Index input_elements = 0;   ///< of the largest input
  Index output_elements = 0;  ///< of all outputs
  bool kernel_read_input = false;
  std::uint64_t bytes_to_host = 0;
};

struct SolveCall {
  const std::deque<HostArray>& arrays;
  const std::vector<Argument>& arguments;
  bool repeats = false;   ///< it has the case of the call before, so arrays keep their addresses
  bool required = false;  ///< being slow fails it

  /// The arguments as the runner takes them, given each array's address.
  runner::Instruction instruction(const std::vector<std::uint64_t>& addresses) const;
};

/// An output as `solve` left it.
struct Written {
  const void* data = nullptr;
  /// Asked only of an element that is not right.
  std::function<bool(Index)> is_unwritten;
};

/// Makes a GPU time `solve`, which it then calls `calls` times on the same inputs.
struct Stopwatch {
  int calls = 1;
  std::vector<double> microseconds{};
};

struct BackendOptions {
  const Build& build;
  SourceMap& sources;
  std::optional<Seconds> timeout{};
  const std::atomic<bool>* cancelled = nullptr;
  Stopwatch* stopwatch = nullptr;
};

class Backend {
 public:
  virtual ~Backend() = default;
  /// Calls `solve` and waits for its work. Unless the outcome is then still Passed, the backend is of no further use.
  virtual void call(const SolveCall& call, Outcome& outcome) = 0;
  /// Valid until the next call of either function.
  virtual Written output(const HostArray& array, int id) = 0;
};

std::unique_ptr<Backend> emulator_backend(const BackendOptions& options);
std::unique_ptr<Backend> gpu_backend(const BackendOptions& options);

/// The byte that an output is filled with: NaN in a float, and no likely answer in anything else.
std::uint8_t poison_for(Element element);

}  // namespace pmpp
