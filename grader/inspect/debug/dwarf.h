/// @file
/// The debug information that `nvcc -G` writes into PTX. It is DWARF, but its addresses are labels and its registers
/// are names, and it lies in no object file, which is all that the usual readers take.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/numbers.h"
#include "emulator/ptx/syntax.h"

namespace pmpp::inspect::dwarf {

enum Tag : u16 {
  ARRAY = 0x01,
  CLASS = 0x02,
  ENUMERATION = 0x04,
  PARAMETER = 0x05,
  MEMBER = 0x0d,
  POINTER = 0x0f,
  REFERENCE = 0x10,
  STRUCT = 0x13,
  SUBRANGE = 0x21,
  BASE_TYPE = 0x24,
  FUNCTION = 0x2e,
  VARIABLE = 0x34,
};

enum Attribute : u16 {
  LOCATION = 0x02,
  NAME = 0x03,
  BYTE_SIZE = 0x0b,
  BIT_SIZE = 0x0d,
  LOW_PC = 0x11,
  HIGH_PC = 0x12,
  UPPER_BOUND = 0x2f,
  ABSTRACT_ORIGIN = 0x31,
  COUNT = 0x37,
  MEMBER_LOCATION = 0x38,
  DECLARED_IN = 0x3a,
  DECLARED_ON = 0x3b,
  ENCODING = 0x3e,
  TYPE = 0x49,
};

/// Where a value lies. With neither name it is somewhere that is not understood, or `offset` bytes into a struct.
struct Place {
  std::string reg{};
  std::string symbol{};
  u64 offset = 0;
};

/// A place that holds between two labels.
struct Stay {
  std::string from;
  std::string to;
  Place place;
};

struct Value {
  u64 number = 0;      ///< of a reference, the other entry's key
  std::string text{};  ///< a string or a label
  std::optional<Place> place{};
  std::vector<Stay> stays{};
};

struct Entry {
  u64 tag = 0;
  std::map<u64, Value> values{};
  const Entry* parent = nullptr;
  std::vector<const Entry*> children{};

  const Value* find(Attribute attribute) const {
    const auto found = values.find(attribute);
    return found != values.end() ? &found->second : nullptr;
  }
};

/// By their offsets.
using Entries = std::map<u64, Entry>;

/// Reads as far as it understands, and never throws for what the sections hold.
Entries read_entries(const ptx::Module& module);

}  // namespace pmpp::inspect::dwarf
