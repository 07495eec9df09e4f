/// @file
/// Results as JUnit XML, which CI services show.
#pragma once

#include "judge/result.h"

namespace pmpp {

struct JunitSuite {
  std::string name;
  std::vector<Result> results;
};

/// One test for each file. What is unsupported counts as skipped.
std::string junit_xml(const std::vector<JunitSuite>& suites);

}  // namespace pmpp
