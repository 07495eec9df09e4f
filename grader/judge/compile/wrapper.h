/// @file
/// The generated file that includes a submission, checks the type of its `solve`, and exports one entry point.
#pragma once

#include "judge/compile/recipe.h"

namespace pmpp {

inline constexpr const char* WRAPPER_FILE = "pmpp_wrapper.cu";

/// It defines `extern "C" void pmpp_entry(const unsigned long long* arguments)`, which takes one word for each, and
/// `extern "C" const char* pmpp_last_error()`, which describes the runtime's last error or gives "".
std::string wrapper_text(const Recipe& recipe);

}  // namespace pmpp
