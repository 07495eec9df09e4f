/// @file
/// Two accesses that nothing orders, and how to say so.
#pragma once

#include "emulator/checks/block_order.h"
#include "emulator/checks/timeline.h"
#include "protocol/finding.h"

namespace pmpp::emulator {

struct Race {
  /// For a copy, only the record's operation and `writes` mean anything.
  struct Side {
    AccessRecord record;
    int lane = 0;
    bool writes = false;
  };

  Side earlier;
  Side later;
  const Region* region = nullptr;
  u64 offset = 0;
  Rule rule = Rule::DataRace;
};

inline AccessFacts facts_of(const AccessRecord& record, const MemoryForm& form) {
  return {record.operation, record.block,     record.warp, form.writes,
          form.strong,      form.is_volatile, form.size,   form.scope};
}

/// Whether an earlier operation's access races with the current one's, where either is a copy or a fill.
inline bool races_with_copy(const Race::Side& earlier, bool later_writes, const Timeline& timeline) {
  const u32 operation = earlier.record.operation;
  return is_race(rule_for(
      {.operation = operation, .writes = earlier.writes}, {.operation = timeline.current(), .writes = later_writes},
      {.order = timeline.is_before(earlier.record, earlier.lane) ? Order::HappensBefore : Order::Unordered}));
}

Finding describe_race(const Race& race, const Timeline& timeline, const Sources& sources);

/// The host touched managed or pinned memory that `device` may still be using.
Finding describe_host_race(const Race::Side& device, const Region& region, u64 offset, Location host,
                           const Timeline& timeline, const Sources& sources);

}  // namespace pmpp::emulator
