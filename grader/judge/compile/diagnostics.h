/// @file
/// Turns what the compiler and linker print into findings about the user's own lines.
#pragma once

#include "judge/compile/recipe.h"
#include "protocol/finding.h"

namespace pmpp {

/// Whether any error points at one of the user's files.
bool names_a_line(const Recipe& recipe, const std::string& output);
/// Whether it is worth trying again for a later compute capability.
bool may_need_newer_gpu(const Recipe& recipe, const std::string& output);
/// Valid CUDA that is not built here, such as a launch from a kernel, or a library that is not installed.
std::optional<Finding> unsupported_construct(const Recipe& recipe, const std::string& output);

Finding compile_error(const Recipe& recipe, const std::string& output);
/// `symbol` is one that is not defined, or "".
Finding link_error(const Recipe& recipe, const std::string& symbol, const std::string& output);

/// `solve` is missing, or, if it `exists`, has another type.
Finding wrong_solve(const Recipe& recipe, bool exists);
std::optional<Finding> solve_is_a_kernel(const Recipe& recipe, const std::map<std::string, int>& kernels);

/// Whether the compiler has failed because kernels use the runtime themselves.
bool needs_relocatable_code(const std::string& output);

}  // namespace pmpp
