#include "emulator/checks/race_rules.h"

namespace pmpp::emulator {
namespace {

bool in_one_block(const AccessFacts& a, const AccessFacts& b) {
  return a.operation == b.operation && a.block == b.block;
}

bool in_one_warp(const AccessFacts& a, const AccessFacts& b) { return in_one_block(a, b) && a.warp == b.warp; }

bool scopes_include_each_other(const AccessFacts& a, const AccessFacts& b) {
  return in_one_block(a, b) || (a.scope == Scope::Device && b.scope == Scope::Device);
}

bool are_morally_strong(const AccessFacts& a, const AccessFacts& b) {
  return a.strong && b.strong && a.size == b.size && scopes_include_each_other(a, b);
}

/// A thread that has read a flag may go on to use it weakly, as in resetting it.
bool reuses_observed_flag(const AccessFacts& earlier, const AccessFacts& later, const Synchronisation& between) {
  return earlier.strong && earlier.writes && !later.strong && between.after_strong_read;
}

/// Either store could be left out, or the reader has waited for another store of the same value.
bool value_stays_the_same(const AccessFacts& earlier, const AccessFacts& later, const Synchronisation& between) {
  if (later.writes) return later.keeps_value && (!later.strong || !earlier.writes);
  if (earlier.keeps_value) return true;
  return !earlier.strong && between.order == Order::Unordered && between.after_equal_store;
}

}  // namespace

Rule rule_for(const AccessFacts& earlier, const AccessFacts& later, const Synchronisation& between) {
  if (!earlier.writes && !later.writes) return Rule::NoConflict;
  if (between.order == Order::HappensBefore) return Rule::HappensBefore;

  // Within a warp, volatile is the mark of code that expects its lanes to run in step.
  const bool volatile_in_warp = in_one_warp(earlier, later) && (earlier.is_volatile || later.is_volatile);
  const bool volatile_alone = volatile_in_warp && earlier.is_volatile && later.is_volatile;
  if (are_morally_strong(earlier, later) && !volatile_alone) return Rule::MorallyStrong;
  if (reuses_observed_flag(earlier, later, between) && !volatile_in_warp) return Rule::ObservedFlag;

  if (value_stays_the_same(earlier, later, between)) return Rule::SameValue;
  if (volatile_in_warp) return Rule::VolatileInWarp;
  if (between.order == Order::IfReaderFenced) return Rule::UnfencedReader;
  return Rule::DataRace;
}

}  // namespace pmpp::emulator
