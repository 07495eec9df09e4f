/// @file
/// The things that can hold a kernel back, in a learner's terms.
#pragma once

#include <span>
#include <string_view>

#include "base/numbers.h"

namespace pmpp::timing {

enum class Limiter : u8 {
  Dram,
  L2Cache,
  L1Cache,
  ScatteredAccesses,
  SharedMemory,
  BankConflicts,
  LocalMemory,
  ConstantMemory,
  GlobalAtomics,
  SharedAtomics,
  Instructions,
  IdleLanes,
  DoublePrecision,
  SpecialFunctions,
  TensorCores,
  TooFewWarps,
  MemoryLatency,
  Dependencies,
  BlockStarts,
  SerialChain,
  Launches,
  Library,
  Copies,
  Transfers,
  HostWaits,
};

struct LimiterWords {
  Limiter limiter;
  std::string_view name;  ///< as the JSON spells it
  std::string_view meaning;
  std::string_view cure;
};

std::span<const LimiterWords> all_limiters();
const LimiterWords& words_for(Limiter limiter);

}  // namespace pmpp::timing
