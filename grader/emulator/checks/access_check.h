/// @file
/// Compares one warp's access with the history of the cells that it touches, and adds it to them.
#pragma once

#include <functional>

#include "emulator/checks/history.h"
#include "emulator/checks/race.h"

namespace pmpp::emulator {

/// Lists that every thread of a block was found to be ordered after, so that each need not walk them again.
struct ClearedLists {
  struct Item {
    Entry list = 0;
    u32 operation = 0;
    u32 block = 0;
  };
  std::array<Item, 64> items{};
};

struct AccessContext {
  const Timeline& timeline;
  const BlockOrder& order;
  History& history;
  ClearedLists& cleared;
  const std::function<void(const Race&)>& on_race;
};

void check_access(const AccessContext& context, const Access& access);

/// Moves a region's deferred reads into its cells. Those of earlier operations stay deferred unless `all`.
void enter_deferred_reads(History& history, const Region& region, const Timeline& timeline, bool all);

}  // namespace pmpp::emulator
