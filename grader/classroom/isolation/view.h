/// @file
/// The part of the file system that a confined program sees. Each path exists.
#pragma once

#include <vector>

#include "judge/system/files.h"

namespace pmpp::classroom {

/// The programs, libraries and headers of the system and the toolkit, the grader's runtime, and what
/// PMPP_SANDBOX_PATHS lists.
const std::vector<fs::path>& system_paths();
/// The `bin` folders among them, as a value for PATH.
std::string visible_programs();
std::vector<fs::path> device_paths(bool with_gpu);

/// Throws SetupError if submissions could read this path, which holds `what`.
void require_hidden(const fs::path& path, const std::string& what);

}  // namespace pmpp::classroom
