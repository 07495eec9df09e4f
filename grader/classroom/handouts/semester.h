/// @file
/// A ready course: for each week of the path "course", a rubric, a handout and a workspace to start from.
#pragma once

#include "course/paths.h"

namespace pmpp::classroom {

/// `folder` must be new or empty. Gives the weeks. Throws SetupError.
std::vector<Week> write_semester(const fs::path& folder, const Catalog& catalog);

}  // namespace pmpp::classroom
