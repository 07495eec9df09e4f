/// @file
/// The stretches of a kernel between barriers of the whole block.
#pragma once

#include "emulator/machine/program.h"

namespace pmpp::emulator {

/// For each step, whether any thread of the block could write shared memory between the same two barriers.
std::vector<bool> phases_that_write_shared(const Program& program);
/// Whether threads that met at barriers of different lines would be stopped, and nothing but the block's own steps
/// writes its shared memory. Outside a cluster, the phases then hold whatever the kernel does.
bool has_certain_phases(const Program& program);

}  // namespace pmpp::emulator
