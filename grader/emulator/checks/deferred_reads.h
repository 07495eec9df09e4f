/// @file
/// Sets weak reads aside until a write follows, which for most of them is never.
#pragma once

#include "emulator/checks/history.h"
#include "emulator/checks/timeline.h"

namespace pmpp::emulator {

/// Moves a region's deferred reads into its cells. Those of earlier operations stay deferred unless `all`.
void enter_deferred_reads(History& history, const Region& region, const Timeline& timeline, bool all);

/// Whether nothing but the current operation's own accesses to a region can race with it.
inline bool has_to_itself(const Timeline& timeline, const Region& region) {
  return region.space == Space::Shared || timeline.is_alone();
}

/// An operation that all earlier ones are ordered before stands for them: what races with theirs races with its own.
inline bool replaces_whole_list(const History& history, Entry list, u32 operation, const Timeline& timeline) {
  return history.record(history.newest(list)).operation < operation && timeline.operation(operation).is_alone;
}

/// Adds a read, of which the caller fills in the record, lanes, size and stride, and the offsets if it has no stride.
inline DeferredAccess& defer_read(History& history, Shadow& shadow, const Region& region, const Timeline& timeline) {
  // They are kept for as long as they take less room than cells would, so an array that is read once never needs any.
  constexpr std::size_t ALWAYS_DEFERRED = 1 << 18;
  const std::size_t bytes =
      shadow.deferred.size() * sizeof(DeferredAccess) + shadow.deferred_offsets.size() * sizeof(Lanes<u32>);
  if (shadow.deferred.size() >= ALWAYS_DEFERRED && bytes >= region.size)
    enter_deferred_reads(history, region, timeline, true);
  DeferredAccess& read = shadow.deferred.emplace_back();
  read.warps = 1;
  return read;
}

}  // namespace pmpp::emulator
