/// @file
/// The order in which diverged lanes run.
#pragma once

#include <span>

#include "emulator/machine/program.h"

namespace pmpp::emulator {

/// Ranks the instructions of one routine, which start at index `first`, so that both arms of a branch come before the
/// place where they join, and all of a loop before what follows it. Lanes that run lowest rank first then wait for
/// each other where a GPU's would, however the compiler laid the code out.
void assign_ranks(std::span<Instruction> code, u32 first);

}  // namespace pmpp::emulator
