/// @file
/// Where a register's value may come from, for advice that fits the code.
#pragma once

#include "emulator/machine/program.h"

namespace pmpp::emulator {

/// A load from global memory whose value bears on this register, or null.
const Instruction* load_behind(const Program& program, Reg reg);

/// Whether what an instruction loads becomes the address of a function that is called.
bool loads_a_callee(const Program& program, const Instruction& load);

}  // namespace pmpp::emulator
