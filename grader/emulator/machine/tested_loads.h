/// @file
/// Finds the loads whose values are only compared, as a graph search tests whether a vertex has been reached.
#pragma once

#include "emulator/machine/names.h"

namespace pmpp::emulator {

/// Adds to Program::tested_loads those of the function whose steps are the program's last, from `first` on.
void find_tested_loads(Builder& builder, Names& names, u32 first);

}  // namespace pmpp::emulator
