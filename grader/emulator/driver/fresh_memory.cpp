#include "emulator/driver/fresh_memory.h"

#include <algorithm>
#include <cstring>

namespace pmpp::emulator {
namespace {

/// A NaN, as a float and as half of a double.
constexpr u32 PATTERN = 0xfff5a5c3;
/// Each look takes time. What is still unwritten after this many counts as written.
constexpr int MOST_LOOKS = 64;

void define_changed_words(Region& region) {
  const u32* words = region.data.get<u32>();
  const u64 count = divide_up(region.size, sizeof PATTERN);
  for (u64 first = 0; first < count;) {
    const u64 end = std::find(words + first, words + count, PATTERN) - words;
    const u64 last = std::min(end * sizeof PATTERN, region.size);
    for (u64 at = first * sizeof PATTERN; at < last;) {
      // What a kernel has computed from unwritten values lies under guard, and stays as it is.
      const ByteState* states = region.states();
      const u64 stop =
          std::find_if(states + at, states + last, [](ByteState state) { return state > DEFINED; }) - states;
      region.set_states(at, stop - at, DEFINED);
      at = stop + 1;
    }
    first = std::find_if(words + end, words + count, [](u32 word) { return word != PATTERN; }) - words;
  }
}

}  // namespace

void FreshMemory::add(Region& region) {
  std::fill_n(region.data.get<u32>(), divide_up(region.size, sizeof PATTERN), PATTERN);
  regions_.push_back({&region});
}

void FreshMemory::take_in_host_writes() {
  std::erase_if(regions_, [](const Fresh& fresh) { return fresh.region->undefined == 0 || fresh.looks > MOST_LOOKS; });
  for (auto& [region, looks] : regions_) {
    if (++looks > MOST_LOOKS) {
      region->set_states(0, region->size, DEFINED);
    } else {
      define_changed_words(*region);
    }
  }
}

}  // namespace pmpp::emulator
