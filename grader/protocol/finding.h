/// @file
/// A finding: one cause, in the learner's terms, with the lines involved.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "protocol/process.h"

namespace pmpp {

enum class Kind : std::uint8_t {
  CompileError,
  WrongResult,
  UnwrittenOutput,
  InputModified,
  NoKernel,
  OutOfBounds,
  Misaligned,
  UseAfterFree,
  Uninitialized,
  Race,
  BarrierDivergence,
  BadWarpMask,
  InvalidLaunch,
  ApiError,
  HostAccess,
  Timeout,
  Crash,
  Leak,
  Unsupported
};

/// As the JSON spells them.
inline constexpr std::pair<Kind, std::string_view> KIND_NAMES[] = {
    {Kind::CompileError, "compile-error"},
    {Kind::WrongResult, "wrong-result"},
    {Kind::UnwrittenOutput, "unwritten-output"},
    {Kind::InputModified, "input-modified"},
    {Kind::NoKernel, "no-kernel"},
    {Kind::OutOfBounds, "out-of-bounds"},
    {Kind::Misaligned, "misaligned"},
    {Kind::UseAfterFree, "use-after-free"},
    {Kind::Uninitialized, "uninitialized"},
    {Kind::Race, "race"},
    {Kind::BarrierDivergence, "barrier-divergence"},
    {Kind::BadWarpMask, "bad-warp-mask"},
    {Kind::InvalidLaunch, "invalid-launch"},
    {Kind::ApiError, "api-error"},
    {Kind::HostAccess, "host-access"},
    {Kind::Timeout, "timeout"},
    {Kind::Crash, "crash"},
    {Kind::Leak, "leak"},
    {Kind::Unsupported, "unsupported"},
};

inline std::string_view name_of(Kind kind) {
  for (const auto& [known, name] : KIND_NAMES) {
    if (known == kind) return name;
  }
  return "";
}

enum class Severity : std::uint8_t { Error, Warning };

struct Location {
  std::string file;  ///< empty if no line of the user's is known
  int line = 0;
  std::string note{};  ///< what happens there

  bool same_line(const Location& other) const { return line == other.line && file == other.file; }
};

/// Marks the findings that other code treats specially, so that nothing need read a message.
enum class Sign : std::uint8_t {
  None,
  BlocksStoreTheSame,  ///< which points to an index with no `blockIdx` in it
  ReachesTheHost,      ///< of an undefined value
  MovedByTheCompiler,  ///< the read or the test at fault, which the source may not make at all
  KilledFromOutside,   ///< by SIGKILL, which no mistake in a program raises
};

struct Finding {
  Kind kind = Kind::Crash;
  Severity severity = Severity::Error;
  std::string message;
  std::vector<Location> locations{};
  std::string advice{};
  std::string detail{};  ///< several lines to show as they are, such as a compiler's
  Sign sign = Sign::None;

  /// Whether it fails a submission. What is unsupported does not.
  bool fails() const { return severity == Severity::Error && kind != Kind::Unsupported; }
};

/// Collects findings so that one cause gives one report.
class FindingLog {
 public:
  /// Says which errors count only as warnings.
  using Pardon = std::function<bool(const Finding&)>;

  explicit FindingLog(Pardon pardons = {}) : pardons_(std::move(pardons)) {}

  /// Findings of one kind that share a line are one cause, and so are those with the same non-empty `cause`, and
  /// warnings with the same message or advice. The first is kept and gains the other's lines, except that an error
  /// replaces a warning.
  void add(Finding finding, const std::string& cause = "");
  bool has_error() const { return has_error_; }
  /// Errors first, without those that only follow from another.
  std::vector<Finding> findings() const;
  void clear() { *this = FindingLog(pardons_); }

 private:
  Pardon pardons_;
  std::vector<std::pair<Finding, std::string>> entries_;
  bool has_error_ = false;
};

/// What the checks need to know of the user's files.
struct Sources {
  /// The name to show for a path in debug information, or "" if the file is not the user's.
  std::function<std::string(const std::string&)> name_file = [](const std::string& path) { return path; };
  /// The user's line that made a call to the runtime.
  std::function<Location(const CallSite&)> locate = [](const CallSite&) { return Location(); };
  std::function<std::string(const Location&)> line_text = [](const Location&) { return std::string(); };
};

}  // namespace pmpp
