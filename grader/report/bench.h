/// @file
/// Times as text and as JSON.
#pragma once

#include "judge/bench.h"
#include "report/text.h"

namespace pmpp {

/// A table with a row for each shape. If the file did not pass, it is the report of that.
std::string bench_text(const BenchResult& result, const std::string& bench_command, const Palette& palette = {});

std::string bench_json(const std::vector<BenchResult>& results);

}  // namespace pmpp
