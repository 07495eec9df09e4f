#include "tests/support/expectations.h"

#include <algorithm>

namespace pmpp::test {
namespace {

constexpr std::array ABOUT_A_KERNEL = {Kind::OutOfBounds,   Kind::Misaligned, Kind::UseAfterFree,
                                       Kind::Uninitialized, Kind::Race,       Kind::BarrierDivergence,
                                       Kind::BadWarpMask};

}  // namespace

void check_expectation(const std::string& text, const std::vector<Finding>& findings, bool meets_goals) {
  const std::string expected = trim(between(text, "// expect:", "\n"));
  INFO("expected: ", expected);
  const bool passes = expected == "pass" || expected == "goals" || expected == "misses a goal";
  const bool warns = expected.starts_with("warning ");
  CHECK(verdict_of(findings) == (passes || warns             ? Verdict::Pass
                                 : expected == "unsupported" ? Verdict::Unsupported
                                                             : Verdict::Fail));
  if (expected == "goals") CHECK(meets_goals);
  if (expected == "misses a goal") CHECK_FALSE(meets_goals);
  if (passes) return;
  if (expected == "wrong-result")
    CHECK(std::ranges::none_of(findings, [](const Finding& one) { return one.fails() && one.kind == Kind::Race; }));

  const std::vector<std::string> kinds = split(replace_all(expected, "warning ", ""), '|');
  const std::vector<std::string> lines = split(text, '\n');
  const auto is_marked = [&](const Location& place) {
    return place.line <= std::ssize(lines) && contains(lines[place.line - 1], "<- here");
  };
  CHECK(std::ranges::any_of(findings, [&](const Finding& finding) {
    const bool about_a_kernel = std::ranges::count(ABOUT_A_KERNEL, finding.kind) > 0;
    const bool placed =
        !contains(text, "<- here") || !about_a_kernel || std::ranges::any_of(finding.locations, is_marked);
    return placed && (finding.severity == Severity::Warning) == warns &&
           std::ranges::count(kinds, name_of(finding.kind)) > 0;
  }));
}

}  // namespace pmpp::test
