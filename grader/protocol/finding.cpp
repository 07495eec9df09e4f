#include "protocol/finding.h"

#include <algorithm>

namespace pmpp {
namespace {

constexpr std::size_t MAX_FINDINGS = 100;
constexpr std::size_t MAX_LOCATIONS = 6;

bool mentions(const Finding& finding, const Location& place) {
  return std::ranges::any_of(finding.locations, [&](const Location& own) { return own.same_line(place); });
}

bool share_a_line(const Finding& a, const Finding& b) {
  return std::ranges::any_of(a.locations, [&](const Location& place) { return mentions(b, place); });
}

}  // namespace

void FindingLog::add(Finding finding, const std::string& cause) {
  std::erase_if(finding.locations, [](const Location& place) { return place.file.empty(); });
  if (pardons_ && pardons_(finding)) finding.severity = Severity::Warning;
  has_error_ |= finding.fails();
  for (auto& [known, known_cause] : entries_) {
    const bool both_warn = known.severity == Severity::Warning && finding.severity == Severity::Warning;
    const bool same_words =
        ((known.locations.empty() || both_warn) && known.message == finding.message) ||
        (both_warn && !known.advice.empty() && known.advice == finding.advice && known.sign == finding.sign);
    if (known.kind != finding.kind ||
        !(same_words || share_a_line(known, finding) || (!cause.empty() && cause == known_cause)))
      continue;
    if (finding.severity == Severity::Error && known.severity == Severity::Warning) {
      known = std::move(finding);
    } else if (finding.severity == known.severity) {
      for (const Location& place : finding.locations) {
        if (!mentions(known, place) && known.locations.size() < MAX_LOCATIONS) known.locations.push_back(place);
      }
    }
    return;
  }
  if (entries_.size() < MAX_FINDINGS || (finding.severity == Severity::Error && entries_.size() < 2 * MAX_FINDINGS)) {
    entries_.emplace_back(std::move(finding), cause);
  }
}

std::vector<Finding> FindingLog::findings() const {
  // A thread that wins a race often reads what the loser has not written yet, and one that reads astray may call
  // astray.
  const auto only_follows = [&](const Finding& finding) {
    const Kind cause = finding.kind == Kind::Crash ? Kind::OutOfBounds : Kind::Race;
    return (finding.kind == Kind::Uninitialized || finding.kind == Kind::Crash) &&
           std::ranges::any_of(entries_, [&](const auto& other) {
             return other.first.kind == cause && other.first.fails() && share_a_line(finding, other.first);
           });
  };
  std::vector<Finding> kept;
  for (const Severity severity : {Severity::Error, Severity::Warning}) {
    for (const auto& [finding, cause] : entries_) {
      if (finding.severity == severity && !only_follows(finding)) kept.push_back(finding);
    }
  }
  return kept;
}

}  // namespace pmpp
