/// @file
/// Whether two accesses to the same bytes race, in the terms of the CUDA memory model.
#pragma once

#include "emulator/machine/program.h"

namespace pmpp::emulator {

/// One thread's access. A copy or a fill is a weak access by an operation of its own.
struct AccessFacts {
  u32 operation = 0;  ///< the launch, copy or fill
  u32 block = 0;
  u32 warp = 0;
  bool writes = false;
  bool strong = false;  ///< atomic, relaxed or volatile; any other is weak
  bool is_volatile = false;
  u8 size = 0;
  Scope scope = Scope::Device;
  bool keeps_value = false;  ///< it stored the value that was already there
};

enum class Order : u8 {
  HappensBefore,
  IfReaderFenced,  ///< a flag would order the two, if its reader had a fence
  Unordered,
};

/// What synchronisation has told the thread that makes the later access.
struct Synchronisation {
  Order order = Order::Unordered;  ///< of the earlier access before the later
  bool after_strong_read = false;  ///< a strong read of these bytes comes before the later access
  bool after_equal_store = false;  ///< and so does a store of the value that the earlier access stored
};

/// The rules of docs/emulator.md.
enum class Rule : u8 {
  NoConflict,
  HappensBefore,
  MorallyStrong,
  ObservedFlag,
  SameValue,
  OneValue,  ///< which only the whole launch can show, and so never `rule_for`
  VolatileInWarp,
  UnfencedReader,
  DataRace,
};

/// The first rule that applies to two accesses, of which `earlier` ran first.
Rule rule_for(const AccessFacts& earlier, const AccessFacts& later, const Synchronisation& between);

/// Formally a race, but it works on every GPU and is widely taught.
constexpr bool is_warning(Rule rule) {
  return rule == Rule::SameValue || rule == Rule::OneValue || rule == Rule::VolatileInWarp ||
         rule == Rule::UnfencedReader;
}

constexpr bool is_race(Rule rule) { return rule == Rule::DataRace || is_warning(rule); }

}  // namespace pmpp::emulator
