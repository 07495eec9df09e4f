/// @file
/// Results as JSON. Fields are only ever added, and docs/json.md lists them.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "judge/result.h"

namespace pmpp {

using Json = nlohmann::ordered_json;

inline constexpr int JSON_FORMAT = 1;

Json to_json(const Finding& finding);
Json to_json(const Result& result);

/// Indented, with a final newline. Bytes that are not UTF-8 are replaced.
std::string json_text(const Json& json);

/// What `check --json` prints.
std::string results_json(const std::vector<Result>& results);
/// What `run --report` writes.
std::string run_json(const RunResult& result);

}  // namespace pmpp
