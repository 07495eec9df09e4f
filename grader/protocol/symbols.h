/// @file
/// The endings that CUDA's headers give the names of its functions.
#pragma once

#include <algorithm>
#include <string_view>

namespace pmpp {

/// Without the ending for another version or another default stream.
constexpr std::string_view plain_function(std::string_view symbol) {
  return symbol.substr(0, std::min({symbol.find("_v2"), symbol.find("_ptds"), symbol.find("_ptsz")}));
}

constexpr bool is_for_per_thread_streams(std::string_view symbol) {
  return symbol.ends_with("_ptds") || symbol.ends_with("_ptsz");
}

}  // namespace pmpp
