/// @file
/// Tells apart arrays that share their memory in PTX, by following each address back to where it was made.
#pragma once

#include <span>

#include "emulator/machine/names.h"

namespace pmpp::emulator {

/// Sets Instruction::local_array and Instruction::shared_name in one function's steps, wherever that is certain.
void mark_arrays(Builder& builder, Names& names, std::span<Instruction> code);

}  // namespace pmpp::emulator
