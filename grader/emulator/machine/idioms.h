/// @file
/// Facts about memory instructions that follow from where their results go.
#pragma once

#include <span>

#include "emulator/machine/program.h"

namespace pmpp::emulator {

/// Notes which atomics' results are never used, and treats as relaxed any plain load that is only a first look before
/// an atomic settles the matter: the seed of a compare-and-swap loop, and the test in `if (v > *p) atomicMax(p, v)`.
/// So too the store in `if (atomicAdd(p, 1) >= LIMIT) *p = LIMIT`, after which every count still passes the limit.
void mark_idioms(std::span<Instruction> code, const Routine& routine, const Program& program);

}  // namespace pmpp::emulator
