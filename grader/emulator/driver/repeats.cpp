#include "emulator/driver/repeats.h"

#include <cstring>

namespace pmpp::emulator {
namespace {

constexpr std::size_t MOST_KNOWN = 256;
constexpr u64 MOST_KEPT_BYTES = 256 << 20;
constexpr u32 MOST_MISSES = 20;

std::string_view data_of(const Region& region) { return {region.data.get<char>(), region.freed ? 0 : region.size}; }
std::string_view states_of(const Region& region) {
  return region.undefined != 0 ? std::string_view(reinterpret_cast<char*>(region.states()), region.size) : "";
}

}  // namespace

Repeats::Work& Repeats::find(const std::string& identity) {
  if (known_.size() == MOST_KNOWN && !known_.contains(identity)) known_.clear();
  const auto [found, is_new] = known_.try_emplace(identity);
  if (is_new) found->second.number = static_cast<u32>(known_.size());
  return found->second;
}

std::vector<u64> Repeats::digests_of(const std::vector<Touch>& touches) {
  std::vector<u64> all;
  for (const Touch& touch : touches) {
    const Region& region = *touch.region;
    const std::hash<std::string_view> hash;
    // The host may have changed what it maps.
    if (region.is_shared || !digests_.contains(&region))
      digests_[&region] = hash(data_of(region)) * 31 + hash(states_of(region));
    all.push_back(digests_[&region]);
  }
  return all;
}

Repeats::Plan Repeats::plan(Work& work, const Timeline& timeline) {
  if (work.pause > 0 || work.touches.empty()) {
    work.pause -= work.pause > 0 ? 1 : 0;
    return Plan::Run;
  }
  std::vector<u64> now = digests_of(work.touches);
  if (work.generation == timeline.generation() && now == work.before) return Plan::Repeat;
  if (work.generation) work.pause = (1U << std::min(work.misses++, MOST_MISSES)) - 1;
  work.generation.reset();
  work.after.clear();
  work.before = std::move(now);
  return work.pause > 0 ? Plan::Run : Plan::RunAndKeep;
}

bool Repeats::note_run(Work& work, Plan plan, const std::vector<Touch>& touches, const Timeline& timeline) {
  const bool touches_the_same = std::ranges::equal(touches, work.touches, {}, &Touch::region, &Touch::region);
  work.touches = touches;
  u64 bytes = 0;
  for (const Touch& touch : touches) {
    if (touch.changed) bytes += touch.region->known_bits.get() != nullptr ? MOST_KEPT_BYTES : touch.region->size;
  }
  if (plan != Plan::RunAndKeep || !touches_the_same || bytes >= MOST_KEPT_BYTES) return false;
  for (const Touch& touch : touches) {
    Region& region = *touch.region;
    if (touch.changed)
      work.after.push_back({&region, std::string(data_of(region)), std::string(states_of(region)), region.undefined});
  }
  work.operation = timeline.current();
  work.generation = timeline.generation();
  return true;
}

void Repeats::restore(const Work& work) {
  for (const auto& [region, data, states, undefined] : work.after) {
    data.copy(region->data.get<char>(), data.size());
    region->set_states(0, region->size, DEFINED);
    if (undefined != 0) std::ranges::copy(states, region->states());
    region->undefined = undefined;
  }
}

}  // namespace pmpp::emulator
