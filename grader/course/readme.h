/// @file
/// The page that greets a learner in their workspace.
#pragma once

#include <span>

#include "judge/catalog/catalog.h"

namespace pmpp {

/// As Markdown. `exercises` are those of the path, in its order.
std::string workspace_readme(const std::string& path, std::span<const NamedExercise> exercises);

}  // namespace pmpp
