/// @file
/// The functions that the driver supplies to device code: `printf`, `assert`, `malloc` and `free`.
#pragma once

#include "emulator/machine/program.h"

namespace pmpp::emulator {

/// Null if there is none with this name and number of arguments.
Handler find_builtin(std::string_view name, std::size_t arguments);

}  // namespace pmpp::emulator
