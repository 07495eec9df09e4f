/// @file
/// Where one element of an output came from.
#pragma once

#include "inspect/flow/mishaps.h"

namespace pmpp::inspect {

/// What last gave a value its bits. Moving it, storing it and taking the larger of two do not count.
enum class Maker : u8 { Unknown, Constant, Input, Argument, Host, Computation, Sum };

/// What became of one input.
struct InputUse {
  int array = 0;                   ///< among those that were lent
  std::vector<s64> flowing{};      ///< the elements that flowed into the value, in order
  std::vector<s64> repeated{};     ///< of those, the ones that a sum holds more often than others
  std::vector<s64> unread{};       ///< by any thread or copy
  std::vector<s64> without_say{};  ///< they did not flow in, and steered nothing, so the value cannot depend on them
  std::vector<Location> read_at{};
};

struct Provenance {
  Location written_at{};
  std::string writer{};  ///< a thread, or "" for the host
  Maker maker = Maker::Unknown;
  Location made_at{};
  Mishap::Kind mishap = Mishap::Kind::None;
  Location mishap_at{};  ///< its note is the operation
  std::vector<InputUse> inputs{};
  /// If not, some of the elements only travelled with those that flowed in, as on a tensor core.
  bool is_exact = true;
};

}  // namespace pmpp::inspect
