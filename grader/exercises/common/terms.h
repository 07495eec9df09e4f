/// @file
/// A goal for the exercises in which every input adds a term to every output.
#pragma once

#include <pmpp/exercise.h>

namespace pmpp {

/// Limits the instructions that are spent on each of the `terms` terms of the case `at`.
inline Goal cheap_terms(double limit, const std::string& at, double terms, const std::string& explanation) {
  return {.measure = Measure::Custom,
          .limit = limit,
          .at = at,
          .name = "cheap terms",
          .custom = {.unit = "instructions for each term",
                     .explanation = explanation,
                     .figure = [=](const Counters& c) { return c("lane_instructions") / terms; },
                     .line_cost = [](const Counters& c) { return c("lane_instructions"); }}};
}

}  // namespace pmpp
