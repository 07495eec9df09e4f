#include "emulator/checks/history.h"

#include <span>
#include <utility>

namespace pmpp::emulator {

std::optional<u64> RangeAccess::first_among(u64 begin, u64 bytes) const {
  u64 first = std::max(begin, rows.address);
  const u64 pitch = std::max(rows.pitch, rows.width);
  u64 row = (first - rows.address) / pitch;
  if ((first - rows.address) % pitch >= rows.width) first = rows.address + ++row * pitch;
  return row < rows.height && first < begin + bytes ? std::optional(first) : std::nullopt;
}

void Shadow::fit(u64 region_size, u32 access_size) {
  const auto bits = static_cast<u32>(std::countr_zero(access_size));
  if (cells_ != 0 && bits >= cell_bits_) return;
  const u64 cells = (region_size >> bits) + 1;
  for (Bytes& coarse : lists_) {
    if (coarse.get() == nullptr) continue;
    Bytes finer(cells * sizeof(Entry));
    for (u64 cell = 0; cell < cells; ++cell)
      finer.get<Entry>()[cell] = coarse.get<Entry>()[cell >> (cell_bits_ - bits)];
    coarse = std::move(finer);
  }
  cells_ = cells;
  cell_bits_ = bits;
}

Entry* Shadow::make_lists(AccessKind kind) {
  if (lists(kind) == nullptr) lists_[kind] = Bytes(cells_ * sizeof(Entry));
  return lists(kind);
}

void Shadow::note_strong(const Access& access) {
  const u32 size = access.form->size;
  Span& own = strong_spans_[std::countr_zero(size)];
  const Stride& stride = access.stride;
  const auto [lowest, highest] = stride.holds
                                     ? std::ranges::minmax_result<u32>{stride.first, stride.offset(WARP_SIZE - 1)}
                                     : std::ranges::minmax(access.offsets);
  own = {std::min(own.begin, lowest), std::max(own.end, highest + size)};
  for (const Span& other : strong_spans_)
    strong_may_race |= &other != &own && other.begin < own.end && own.begin < other.end;
}

Shadow& History::renew(const Region& region) {
  if (region.id >= shadows_.size()) shadows_.resize(region.id + 1);
  if (!shadows_[region.id]) shadows_[region.id] = std::make_unique<Shadow>();
  Shadow& shadow = *shadows_[region.id];
  if (shadow.epoch != epoch_) {
    if (shadow.generation != generation_) shadow = {};
    shadow.generation = generation_;
    shadow.epoch = epoch_;
    shadow.written = false;
    shadow.last_user.reset();
    shadow.first_writes.warps = 0;
    shadow.deferred.clear();
    shadow.deferred_offsets.clear();
    shadow.ranges.clear();
  }
  return shadow;
}

void History::enter_first_writes(Shadow& shadow, const Region& region) {
  const DeferredAccess writes = std::exchange(shadow.first_writes, {});
  shadow.fit(region.size, writes.size);
  Entry* const own = shadow.make_lists(WEAK_WRITE);
  const u32 bits = shadow.cell_bits();
  const u32 for_each_lane = std::countr_zero(writes.size) - bits;
  const u32 cells = WARP_SIZE << for_each_lane;
  auto changes = shadow.first_changes.begin();
  writes.for_each_warp([&](AccessRecord record, const Stride& stride) {
    const LaneMask changed = *changes++;
    const Entry changing = add(record);
    record.unchanged_for = UnchangedFor::ItsLaunch;
    const Entry keeping = changed != ALL_LANES ? add(record) : 0;
    const u32 first = stride.first >> bits;
    for (u32 cell = 0; cell < cells; ++cell) {
      const u32 lane = cell >> for_each_lane;
      own[first + cell] = ((changed >> lane & 1) != 0 ? changing : keeping) + lane;
    }
    // A weak write of a new value comes after all of a cell's history.
    for (const AccessKind kind : {WEAK_READ, STRONG_READ, STRONG_WRITE}) {
      Entry* const others = shadow.lists(kind);
      for (u32 cell = 0; others != nullptr && cell < cells; ++cell)
        others[first + cell] &= (changed >> (cell >> for_each_lane) & 1) - 1;
    }
  });
}

void History::drop(const Region& region) {
  if (region.id < shadows_.size()) shadows_[region.id] = {};
}

void History::forget() {
  first_record_ += static_cast<u32>(records_.size());
  first_link_ += static_cast<u32>(links_.size());
  records_.clear();
  links_.clear();
  ++epoch_;
  most_records_ = FIRST_RECORDS;
  most_links_ = FIRST_LINKS;
  if (first_record_ < (LINK >> 5) / 2 && first_link_ < LINK / 2) return;
  first_record_ = 1;
  first_link_ = 0;
  ++generation_;
}

template <class Visit>
void History::for_each_list(const Visit& visit) {
  for (const std::unique_ptr<Shadow>& shadow : shadows_) {
    if (!shadow || shadow->epoch != epoch_) continue;
    for (const AccessKind kind : ACCESS_KINDS) {
      for (Entry& list : std::span(shadow->lists(kind), shadow->lists(kind) != nullptr ? shadow->cells() : 0)) {
        if (list != 0) visit(list);
      }
    }
  }
}

bool History::make_room() {
  // For each that is in use, first 1, and then its new number plus 1.
  std::vector<u32> record_numbers(records_.size());
  std::vector<u32> link_numbers(links_.size());
  for_each_list([&](Entry list) {
    for (list = is_live(list) ? list : 0; list != 0; list = rest(list)) {
      if (is_link(list) && std::exchange(link_numbers[(list & ~LINK) - first_link_], 1) != 0) break;
      record_numbers[(newest(list) >> 5) - first_record_] = 1;
    }
  });
  const auto keep_those_in_use = [](auto& items, std::vector<u32>& numbers) {
    u32 kept = 0;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      if (numbers[i] == 0) continue;
      items[kept] = items[i];
      numbers[i] = ++kept;
    }
    items.resize(kept);
  };
  keep_those_in_use(records_, record_numbers);
  keep_those_in_use(links_, link_numbers);
  const auto renumber = [&](Entry& list) {
    if (!is_live(list)) {
      list = 0;
    } else if (is_link(list)) {
      list = LINK | (link_numbers[(list & ~LINK) - first_link_] - 1);
    } else {
      list = record_numbers[(list >> 5) - first_record_] << 5 | lane(list);
    }
  };
  for_each_list(renumber);
  for (Link& link : links_) {
    renumber(link.access);
    renumber(link.rest);
  }
  first_record_ = 1;
  first_link_ = 0;
  ++generation_;
  for (const std::unique_ptr<Shadow>& shadow : shadows_) {
    if (shadow && shadow->epoch == epoch_) shadow->generation = generation_;
  }
  most_records_ = std::max(FIRST_RECORDS, 2 * records_.size());
  most_links_ = std::max(FIRST_LINKS, 2 * links_.size());
  if (records_.size() <= MOST_RECORDS && links_.size() <= MOST_LINKS) return true;
  forget();
  return false;
}

Entry History::add(const AccessRecord& record) {
  u32& recent =
      recent_[(record.instruction * 37 + record.warp + 101 * static_cast<u32>(record.unchanged_for)) % recent_.size()];
  if (recent >= records_.size() || records_[recent] != record) {
    recent = static_cast<u32>(records_.size());
    records_.push_back(record);
  }
  return (first_record_ + recent) << 5;
}

Entry History::prepend(Entry access, Entry list) {
  if (!is_live(list)) return access;
  links_.push_back({access, list});
  return LINK | static_cast<u32>(first_link_ + links_.size() - 1);
}

}  // namespace pmpp::emulator
