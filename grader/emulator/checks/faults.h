/// @file
/// Turns the machine's faults into findings.
#pragma once

#include <set>

#include "emulator/machine/state.h"
#include "protocol/finding.h"

namespace pmpp::emulator {

/// Reports each instruction's first fault of a kind in a launch. Running out of budget is only noted, since whether
/// that is an error depends on the case.
class FaultReporter : public Observer {
 public:
  FaultReporter(const Sources& sources, FindingLog& log) : sources_(sources), log_(log) {}

  void on_launch_begin(const Launch&) override { seen_.clear(); }
  Hearing hears(const Block&) const override { return {}; }
  void on_fault(const Fault& fault) override;

  /// What was running when the budget last ran out.
  const Location& last_running() const { return last_running_; }

 private:
  const Sources& sources_;
  FindingLog& log_;
  std::set<std::pair<const Instruction*, Fault::Kind>> seen_;
  Location last_running_;
};

}  // namespace pmpp::emulator
