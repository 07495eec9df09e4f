#include "emulator/driver/guards.h"

#include <unistd.h>

namespace pmpp::emulator {
namespace {

constexpr std::size_t MOST_WATCHED_PAGES = 64;

u64 page_of(Address address) { return address / getpagesize() * getpagesize(); }
u64 page_after(Address address) { return round_up(address, getpagesize()); }

/// Registered memory may share its first page and its last with anything else of the host's.
Extent own_pages(const Region& region) {
  const Address end = region.base + region.size;
  return region.is_registered() ? Extent{page_after(region.base), page_of(end)} : Extent{region.base, page_after(end)};
}

void guard(Host& host, const Region& region, const Extent& pages, Protection protection) {
  const Extent own = own_pages(region);
  const Extent part{std::max(pages.begin, own.begin), std::min(pages.end, own.end)};
  if (!part.empty()) host.guard({{part.begin, part.end - part.begin}, protection});
}

/// So that the host is seen to read what a kernel has computed from unwritten values.
void close_pages_with_garbage(Host& host, const Region& region, const Extent& pages) {
  for (Address page = pages.begin; region.undefined != 0 && page < pages.end; page += getpagesize()) {
    const ByteState* states = region.states() + (page - region.base);
    const u64 bytes = std::min<u64>(getpagesize(), region.base + region.size - page);
    if (*std::max_element(states, states + bytes) > DEFINED)
      guard(host, region, {page, page + getpagesize()}, Protection::Closed);
  }
}

}  // namespace

void Guards::watch(const Region& region, Address page, const std::optional<CallSite>& site) {
  if (watched_.size() >= MOST_WATCHED_PAGES) return;
  const u64 begin = std::max(page, region.base) - region.base;
  watched_[{&region, page}].part = {&region, begin, std::min(page + getpagesize() - region.base, region.size) - begin,
                                    site};
}

void Guards::add(const Touch& touch, u32 stream, u32 position) {
  const Region& region = *touch.region;
  for (const bool writes : {false, true}) {
    const Extent& extent = writes ? touch.written : touch.read;
    if (!region.is_shared || region.freed || extent.empty()) continue;
    const Extent pages{page_of(region.base + extent.begin), page_after(region.base + extent.end)};
    std::erase_if(uses_, [&](const Use& use) {
      return use.region == &region && use.pages == pages && use.writes == writes && use.stream == stream;
    });
    uses_.push_back({&region, pages, writes, stream, position});
    if (pages.begin < own_pages(region).begin) watch(region, pages.begin, std::nullopt);
    if (pages.end > own_pages(region).end) watch(region, pages.end - getpagesize(), std::nullopt);
  }
}

void Guards::open(const Region& region, u64 offset, const CallSite& site) {
  if (region.is_shared) watch(region, page_of(region.base + offset), site);
}

void Guards::on_free(const Region& region) {
  const auto is_its = [&](const Use& use) { return use.region == &region; };
  // Any other is no longer mapped.
  if (region.is_registered()) std::ranges::copy_if(uses_, std::back_inserter(ended_), is_its);
  std::erase_if(uses_, is_its);
}

std::vector<Guards::Change> Guards::changes() const {
  std::vector<Change> changes;
  for (const auto& [key, watched] : watched_) {
    const Change& part = watched.part;
    if (part.region->freed) continue;
    const std::string_view now(part.region->data.get<char>() + part.offset, watched.copy.size());
    for (u64 at = now == watched.copy ? now.size() : 0; at < now.size(); ++at) {
      const u64 begin = at;
      while (at < now.size() && now[at] != watched.copy[at]) ++at;
      if (at > begin) changes.push_back({part.region, part.offset + begin, at - begin, part.site});
    }
  }
  return changes;
}

void Guards::update(Host& host, const Timeline& timeline) {
  const auto has_ended = [&](const Use& use) { return timeline.host_knows(use.stream, use.position); };
  std::ranges::copy_if(uses_, std::back_inserter(ended_), has_ended);
  std::erase_if(uses_, has_ended);
  std::vector<Extent> disturbed;
  for (const Use& use : std::exchange(ended_, {})) {
    guard(host, *use.region, disturbed.emplace_back(use.pages), Protection::Open);
    close_pages_with_garbage(host, *use.region, use.pages);
  }
  for (const bool writes : {false, true}) {
    const std::size_t earlier = disturbed.size();
    for (Use& use : uses_) {
      const auto meets = [&](const Extent& other) { return other.meets(use.pages); };
      if (use.writes != writes || (use.is_guarded && std::ranges::none_of(std::span(disturbed).first(earlier), meets)))
        continue;
      guard(host, *use.region, disturbed.emplace_back(use.pages), writes ? Protection::Closed : Protection::ReadOnly);
      use.is_guarded = true;
    }
  }
  std::erase_if(watched_, [&](const auto& entry) {
    const auto [region, page] = entry.first;
    return std::ranges::none_of(
        uses_, [&](const Use& use) { return use.region == region && use.pages.meets({page, page + 1}); });
  });
  for (auto& [key, watched] : watched_)
    watched.copy.assign(watched.part.region->data.get<char>() + watched.part.offset, watched.part.bytes);
}

}  // namespace pmpp::emulator
