#include "emulator/checks/deferred_reads.h"

#include <algorithm>
#include <span>

namespace pmpp::emulator {
namespace {

void enter_read(History& history, Shadow& shadow, const Region& region, const DeferredRead& read,
                const Lanes<u32>* offsets, const Timeline& timeline) {
  const Program& program = *timeline.operation(read.record.operation).program;
  shadow.fit(region.size, read.size);
  Entry* lists = shadow.make_lists(WEAK_READ);
  const Entry first_entry = history.add(read.record);
  // Shared memory's history starts at the last barrier. For global memory, it is known only that this read's
  // own time is not before that.
  const u32 last_barrier = region.space == Space::Shared ? 0 : read.record.time;
  for (const int lane : EachLane(read.lanes)) {
    Entry* cells = lists + ((offsets != nullptr ? (*offsets)[lane] : read.stride.offset(lane)) >> shadow.cell_bits());
    for (Entry& list : std::span(cells, read.size >> shadow.cell_bits())) {
      if (!history.is_live(list) || replaces_whole_list(history, list, read.record.operation, timeline)) {
        list = first_entry + lane;
      } else if (history.newest(list) != first_entry + lane &&
                 !history.stands_for(list, read.record, last_barrier, program)) {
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
      std::count_if(first, shadow.deferred.end(), [](const DeferredRead& read) { return !read.stride.holds; });
  const Lanes<u32>* offsets = shadow.deferred_offsets.data() + shadow.deferred_offsets.size() - irregular;
  for (auto read = first; read != shadow.deferred.end(); ++read) {
    enter_read(history, shadow, region, *read, read->stride.holds ? nullptr : offsets++, timeline);
  }
  shadow.deferred.erase(first, shadow.deferred.end());
  shadow.deferred_offsets.resize(shadow.deferred_offsets.size() - irregular);
}

}  // namespace pmpp::emulator
