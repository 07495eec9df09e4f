#include "emulator/checks/traffic.h"

#include <algorithm>

namespace pmpp::emulator {
namespace {

/// Whether every active lane asks for the same address as its partner at this distance, or has an idle partner.
bool pairs_agree(const Lanes<u32>& offsets, LaneMask lanes, int distance) {
  const LaneMask differing = lanes_where(
      [&](int lane) { return has_lane(lanes, lane ^ distance) && offsets[lane] != offsets[lane ^ distance]; });
  return (differing & lanes) == 0;
}

/// The most different words that these lanes want from one bank.
u32 busiest_bank(const Lanes<u32>& offsets, LaneMask lanes) {
  std::array<LaneMask, BANKS> first_askers{};
  u32 most = 0;
  for (const int lane : EachLane(lanes)) {
    const u32 word = offsets[lane] / BANK_BYTES;
    LaneMask& askers = first_askers[word % BANKS];
    bool is_new = true;
    for (const int other : EachLane(askers)) is_new = is_new && offsets[other] / BANK_BYTES != word;
    if (!is_new) continue;
    askers |= LANE_BIT[lane];
    most = std::max<u32>(most, lane_count(askers));
  }
  return most;
}

}  // namespace

Traffic global_traffic(const Lanes<u32>& offsets, LaneMask lanes, u32 size) {
  Lanes<u32> sorted;
  auto* end = sorted.begin();
  for (const int lane : EachLane(lanes)) *end++ = offsets[lane];
  if (!std::is_sorted(sorted.begin(), end)) std::sort(sorted.begin(), end);
  Traffic traffic{.moved = 1, .distinct_bytes = size};
  for (const auto* offset = sorted.begin() + 1; offset < end; ++offset) {
    traffic.moved += offset[0] / SECTOR_BYTES != offset[-1] / SECTOR_BYTES ? 1 : 0;
    traffic.distinct_bytes += offset[0] != offset[-1] ? size : 0;
  }
  traffic.fewest = (traffic.distinct_bytes + SECTOR_BYTES - 1) / SECTOR_BYTES;
  return traffic;
}

Traffic shared_traffic(const Lanes<u32>& offsets, LaneMask lanes, u32 size, bool is_load) {
  // A wavefront carries 128 bytes, so wider accesses are served a half or a quarter of the warp at a time.
  // A load serves twice as many at once if its lanes ask in pairs.
  int together = size <= BANK_BYTES ? WARP_SIZE : static_cast<int>(BANKS * BANK_BYTES / size);
  if (is_load && together < WARP_SIZE && (pairs_agree(offsets, lanes, 1) || pairs_agree(offsets, lanes, 2)))
    together *= 2;
  Traffic traffic;
  for (int first = 0; first < WARP_SIZE; first += together) {
    const LaneMask part = lanes & ALL_LANES >> (WARP_SIZE - together) << first;
    traffic.moved += busiest_bank(offsets, part);
    traffic.fewest += part != 0 ? 1 : 0;
  }
  return traffic;
}

}  // namespace pmpp::emulator
