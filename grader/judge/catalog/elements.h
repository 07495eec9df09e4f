/// @file
/// Arrays whose element type is known only at run time.
#pragma once

#include <pmpp/exercise.h>

#include <cmath>

namespace pmpp {

int element_size(Element element);
inline bool is_floating(Element element) {
  return element == Element::F16 || element == Element::Bf16 || element == Element::F32 || element == Element::F64;
}

/// A bool reads as its byte, so that garbage is neither true nor false.
double load_element(Element element, const void* array, Index index);
void store_element(Element element, void* array, Index index, double value);

inline bool is_within(double actual, const Expected& expected) {
  return actual == expected.value || (std::isfinite(actual) && std::isfinite(expected.value) &&
                                      std::abs(actual - expected.value) <= expected.tolerance);
}

// These two take the elements from `first` up to `end`, and ask for their type only once.
void fill_elements(Element element, void* array, Index first, Index end, const Fill& fill, Random random);
bool are_within(Element element, const void* array, Index first, Index end,
                const std::function<Expected(Index)>& expected);

}  // namespace pmpp
