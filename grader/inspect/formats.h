/// @file
/// How the bits of a variable or an element are read as a number.
#pragma once

#include <string>
#include <vector>

#include "base/numbers.h"
#include "emulator/ptx/types.h"

namespace pmpp::inspect {

/// A Pointer is 64 bits where it lies. In a recording, its high half is its array's number from 1, or 0 if it points
/// into none, and its low half is an element's index.
enum class Format : u8 { Bool, U8, I8, U16, I16, U32, I32, U64, I64, F16, Bf16, F32, F64, Pointer };

/// The length along each dimension of an array, the slowest first.
using Extents = std::vector<s64>;

int size_of(Format format);
/// Such as "f32".
std::string_view name_of(Format format);
bool is_float(Format format);
/// The likeliest for a value of this type. PTX moves signed integers as unsigned ones.
Format format_of(ptx::Type type);

double number_of(Format format, u64 bits);
/// A float gets up to seven digits.
std::string number_text(Format format, u64 bits);

/// Such as `tile[2][5]`. With no extents it is one index.
std::string element_text(const std::string& array, const Extents& extents, s64 index);

}  // namespace pmpp::inspect
