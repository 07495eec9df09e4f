/// @file
/// The operations that lose a value: they are legal, and worth a word only if they lead to a wrong result.
#pragma once

#include "inspect/flow/meanings.h"

namespace pmpp::inspect {

using OperandValues = std::array<u64, MOST_OPERANDS>;

struct Mishap {
  /// Where two meet in one value, the later kind is kept.
  enum class Kind : u8 {
    None,
    Remainder,      ///< a division of integers has dropped one, which matters only for what follows
    Rounding,       ///< to 16 bits
    Fraction,       ///< dropped, on the way from a float to an integer
    WholeQuotient,  ///< a quotient that dropped its remainder is then used as a float, or multiplied
    ZeroFactor,     ///< an input is multiplied by a 0 from the same line
    Overflow,       ///< of an `int`
    TooNarrow,      ///< a sum or a product is cut to 8 or 16 bits
    NotFinite,
  };

  Kind kind = Kind::None;
  u32 line = 0;
  const Meaning* meaning = nullptr;
  OperandValues operands{};
  u64 result = 0;
};

/// What can be told from the numbers alone. `is_sum` says whether the first operand is a sum or a product.
Mishap::Kind mishap_in(const Meaning& meaning, const OperandValues& operands, u64 result, bool is_sum);

/// Such as "7 / 2 gives 3" or "expf(112.5) gives inf".
std::string operation_text(const Mishap& mishap);

}  // namespace pmpp::inspect
