#include "emulator/checks/deferred_reads.h"

#include <algorithm>
#include <span>

namespace pmpp::emulator {
namespace {

void enter_read(History& history, Shadow& shadow, const Region& region, const DeferredAccess& read,
                const AccessRecord& record, const Lanes<u32>& offsets, const Timeline& timeline) {
  const Program& program = *timeline.operation(record.operation).program;
  shadow.fit(region.size, read.size);
  Entry* lists = shadow.make_lists(WEAK_READ);
  const u32 bits = shadow.cell_bits();
  const auto list_of = [&](int lane) { return lists[offsets[lane] >> bits]; };
  const LaneMask lanes =
      read.lanes & ~(read.size >> bits == 1 ? history.settled_lanes(read.lanes, list_of, record, program) : 0);
  if (lanes == 0) return;
  const Entry first_entry = history.add(record);
  // Shared memory's history starts at the last barrier. For global memory, it is known only that this read's
  // own time is not before that.
  const u32 last_barrier = region.space == Space::Shared ? 0 : record.time;
  for (const int lane : EachLane(lanes)) {
    for (Entry& list : std::span(lists + (offsets[lane] >> bits), read.size >> bits)) {
      if (!history.is_live(list) || replaces_whole_list(history, list, record.operation, timeline)) {
        list = first_entry + lane;
      } else if (history.newest(list) != first_entry + lane &&
                 !history.stands_for(list, record, last_barrier, program)) {
        list = history.prepend(first_entry + lane, list);
      }
    }
  }
}

}  // namespace

void enter_deferred_reads(History& history, const Region& region, const Timeline& timeline, bool all) {
  Shadow& shadow = history.shadow(region);
  auto first = shadow.deferred.end();
  while (first != shadow.deferred.begin() && (all || std::prev(first)->record.operation == timeline.current())) --first;
  const auto irregular =
      std::count_if(first, shadow.deferred.end(), [](const DeferredAccess& read) { return !read.stride.holds; });
  const Lanes<u32>* offsets = shadow.deferred_offsets.data() + shadow.deferred_offsets.size() - irregular;
  for (auto read = first; read != shadow.deferred.end(); ++read) {
    read->for_each_warp([&](const AccessRecord& record, const Stride& stride) {
      Lanes<u32> strided;
      for (int lane = 0; lane < WARP_SIZE; ++lane) strided[lane] = stride.offset(lane);
      enter_read(history, shadow, region, *read, record, stride.holds ? strided : *offsets++, timeline);
    });
  }
  shadow.deferred.erase(first, shadow.deferred.end());
  shadow.deferred_offsets.resize(shadow.deferred_offsets.size() - irregular);
}

}  // namespace pmpp::emulator
