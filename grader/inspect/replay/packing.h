/// @file
/// Lists of numbers as words. Those of a warp mostly step evenly, so a list is a number of runs, each as its length,
/// first value and step. Where that would be longer, it is a 0 and the numbers themselves.
#pragma once

#include <span>

#include "inspect/formats.h"

namespace pmpp::inspect {

void pack(std::span<const u32> numbers, std::vector<u32>& words);
/// A value of eight bytes takes two lists, of which the first has the low halves.
void pack(std::span<const u64> values, Format format, std::vector<u32>& words);

/// Reads lists, one after another.
struct Unpacker {
  const u32* next = nullptr;

  std::vector<u32> numbers(std::size_t count);
  std::vector<u64> values(std::size_t count, Format format);
};

}  // namespace pmpp::inspect
