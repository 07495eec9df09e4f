/// @file
/// Plans how to run pure steps in bulk, for when all that they start from is defined.
#pragma once

#include "emulator/machine/program.h"

namespace pmpp::emulator {

/// Fills in Program::stretches and Program::preparations, and numbers the loads that may become habits.
void plan_stretches(Program& program);

}  // namespace pmpp::emulator
