/// @file
/// A device with a submission loaded on it: the emulator, or a GPU.
#pragma once

#include "inspect/inspector.h"
#include "judge/catalog/inputs.h"
#include "judge/compile/source_map.h"
#include "judge/devices/session.h"
#include "judge/result.h"
#include "protocol/transfers.h"
#include "protocol/wire.h"
#include "timing/recording.h"

namespace pmpp {

/// An element of one of a trial's arrays.
struct ElementId {
  int array = 0;
  Index index = 0;

  bool operator==(const ElementId&) const = default;
};

/// All that one case showed. The counts are those of its last call.
struct Outcome {
  std::string name;
  CaseStatus status = CaseStatus::Passed;
  std::vector<Finding> findings{};
  std::string printed{};
  std::optional<OutputMap> output{};
  std::optional<ElementId> wrong{};  ///< the one that a wrong result names
  int call = 0;                      ///< the number of its last

  emulator::Profile profile{};
  std::uint64_t library_launches = 0;  ///< the most in any call
  std::uint64_t input_bytes = 0;
  std::uint64_t output_bytes = 0;
  double operations = 0;          ///< if the exercise counts them
  Index input_elements = 0;       ///< of the largest input
  Index output_elements = 0;      ///< of all outputs
  bool kernel_read_input = true;  ///< as far as is known: a GPU shows only whether there was a launch
  /// Absent if the submission holds the GPU itself, so that nothing sees what it moves.
  std::optional<Transfers> transfers{};
  timing::Recording recording{};  ///< if it was metered
};

struct SolveCall {
  const std::deque<HostArray>& arrays;
  const std::vector<Argument>& arguments;
  bool repeats = false;   ///< it has the case of the call before, so arrays keep their addresses
  bool required = false;  ///< being slow fails it

  /// The arguments as the runner takes them, given each array's address.
  SolveArguments words(const std::vector<Address>& addresses) const;
  /// Those that come with data for `solve`, or else those that do not.
  std::vector<Span> spans(const std::vector<Address>& addresses, bool with_data) const;
};

/// An output as `solve` left it.
struct Written {
  const void* data = nullptr;
  std::function<bool(Index)> is_unwritten;
  /// If not, `is_unwritten` goes by the poison, which a right value may equal.
  bool is_sure = false;

  bool is_surely_unwritten(Index i) const { return is_sure && is_unwritten(i); }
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
  /// If set, the emulator records what each call would ask of this GPU.
  const emulator::GpuModel* metered_for = nullptr;
  int emulated_multiprocessors = emulator::GpuModel().multiprocessors;
  /// Leaves out the findings with Sign::MovedByTheCompiler. Whoever sets it must look for those in another build.
  bool overlooks_moved_code = false;
  /// How many times the usual number of instructions the emulator allows.
  std::uint64_t patience = 1;
  /// Follows the emulator step by step.
  inspect::Inspector* inspector = nullptr;
  /// Every error is a warning, and the emulator goes on for as long as it can. That gives no verdict.
  bool forgives = false;
  /// See `Machine::in_lockstep`. Nothing looks for races, or counts.
  bool in_lockstep = false;
};

class Backend {
 public:
  virtual ~Backend() = default;
  /// Calls `solve` and waits for its work. Unless the outcome is then still Passed, the backend is of no further use.
  virtual void call(const SolveCall& call, Outcome& outcome) = 0;
  /// Valid until the next call of `solve`.
  virtual Written output(const HostArray& array, int id) = 0;
  /// Fails the outcome if a value that nothing gave has reached the part of an output that counts, and this shows.
  virtual void require_defined(const HostArray&, int /*id*/, Outcome&) {}
  virtual int multiprocessors() const = 0;
  /// The first of the bytes that the host sent to the device in the last call, if they were kept.
  virtual std::string_view sent() const { return {}; }
};

Command runner_for_emulator(const Build& build);

std::unique_ptr<Backend> emulator_backend(const BackendOptions& options);
/// If the build is not `direct` and calls what the stand-in lacks, the outcome is Unsupported.
std::unique_ptr<Backend> gpu_backend(const BackendOptions& options);

/// The byte that an output is filled with: NaN in a float, and no likely answer in anything else.
std::uint8_t poison_for(Element element);
bool is_poison(const void* array, Element element, Index i);

/// For a change that shows only once `solve` has returned.
Finding changed_input(const HostArray& array);

}  // namespace pmpp
