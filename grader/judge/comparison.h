/// @file
/// Judges an output element by element, and describes how it is wrong. A free tail is left out.
#pragma once

#include "judge/devices/backend.h"

namespace pmpp {

struct Comparison {
  const HostArray& array;
  Written written;
  /// Empty if an element has more than one right value.
  std::function<Expected(Index)> expected{};
  /// What it held after the call before, which had other inputs. Empty if there was none.
  std::string_view previous{};

  bool has_fixed_places() const { return expected && array.free_tail == 0; }
};

/// Where the first fault of an output is, and what pattern its faults make.
struct Mismatch {
  Finding finding;
  std::optional<OutputMap> map{};
  std::optional<Index> wrong{};  ///< the element that the finding names, if it was written
};

/// Such as `out[2][5]`.
std::string element_name(const HostArray& array, Index i);
/// With as many digits as the array's type needs.
std::string value_text(const HostArray& array, double value);

// These two give nothing if the output is right.
std::optional<Mismatch> compare_values(const Comparison& comparison, Trial& trial);
std::optional<Mismatch> hear_objections(const Comparison& comparison, const Objection& objection, Trial& trial);

/// For faults that were found in another way. At least one mark must be other than Right.
Mismatch mismatch_at(const Comparison& comparison, std::vector<OutputMap::Mark> marks,
                     const Finding& if_all_are_written);

}  // namespace pmpp
