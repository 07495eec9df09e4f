/// @file
/// Compares an output with its expected values, and describes how it is wrong.
#pragma once

#include "judge/devices/backend.h"

namespace pmpp {

struct Comparison {
  const HostArray& array;
  Written written;
  const std::function<Expected(Index)>& expected;
  /// What it held after the call before, which had other inputs. Empty if there was none.
  std::string_view previous{};
};

bool is_within(double actual, const Expected& expected);

/// One mark for each element.
std::vector<OutputMap::Mark> mark_output(const Comparison& comparison, Trial& trial);

/// Says where the first fault is and what pattern the faults make. At least one mark must be other than Right.
Finding describe_output(const Comparison& comparison, const std::vector<OutputMap::Mark>& marks);

std::optional<OutputMap> map_output(const Comparison& comparison, const std::vector<OutputMap::Mark>& marks);

}  // namespace pmpp
