/// @file
/// A set of an array's elements, in few words.
#pragma once

#include <span>

#include "inspect/formats.h"

namespace pmpp::inspect {

/// The indices `first`, `first + step` and so on, up to and including `last`.
struct Range {
  s64 first = 0;
  s64 last = 0;
  s64 step = 1;

  bool operator==(const Range&) const = default;
  s64 count() const { return (last - first) / step + 1; }
};

/// A range along each dimension.
using Box = std::vector<Range>;

/// Boxes that hold each of these elements once, and no other. The indices are flat, and ascend.
std::vector<Box> boxes_of(std::span<const s64> elements, const Extents& extents);

/// Such as "a[3][0..15]" or "x[0, 4, ..., 60]", for each of the first few boxes, and then how many elements are left.
std::vector<std::string> ranges_text(const std::string& array, std::span<const s64> elements, const Extents& extents);

}  // namespace pmpp::inspect
