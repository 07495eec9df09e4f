/// @file
/// The types of debug information, reduced to what a trace shows: numbers, and arrays of them.
#pragma once

#include "inspect/debug/dwarf.h"
#include "inspect/formats.h"

namespace pmpp::inspect {

/// One number within a variable.
struct Part {
  std::string suffix;  ///< such as ".x" or "[2]"; "" for a plain variable
  u64 offset = 0;
  Format format = Format::I32;
};

struct ArrayType {
  Format format = Format::I32;
  Extents extents{};  ///< a 0 where one is unknown
};

class Types {
 public:
  /// Of a larger variable, only the first parts are shown.
  static constexpr std::size_t MOST_PARTS = 64;

  explicit Types(const dwarf::Entries& entries) : entries_(entries) {}

  /// What an attribute of an entry refers to, or null.
  const dwarf::Entry* referred(const dwarf::Entry* entry, dwarf::Attribute attribute) const;

  // These take a variable, and follow its type.
  std::vector<Part> parts_of(const dwarf::Entry& variable) const;
  /// Nothing unless all its numbers have one format.
  std::optional<ArrayType> as_array(const dwarf::Entry& variable) const;
  /// The format of all the numbers in what it points to, if they have one.
  std::optional<Format> pointee_of(const dwarf::Entry& variable) const;

 private:
  /// An entry's type, without `const`, `typedef` and the like.
  const dwarf::Entry* type_of(const dwarf::Entry* entry) const;
  u64 bytes_of(const dwarf::Entry* type, int depth) const;
  void add_parts(const dwarf::Entry* type, const Part& whole, int depth, std::vector<Part>& parts) const;
  std::optional<Format> only_format(const dwarf::Entry* type) const;

  const dwarf::Entries& entries_;
};

/// An attribute's number or text, or else 0 or "".
u64 number_in(const dwarf::Entry& entry, dwarf::Attribute attribute);
std::string text_in(const dwarf::Entry& entry, dwarf::Attribute attribute);

}  // namespace pmpp::inspect
