#include "emulator/checks/history.h"

namespace pmpp::emulator {

void Shadow::fit(u64 region_size, u32 access_size) {
  const auto bits = static_cast<u32>(std::countr_zero(access_size));
  if (cells_ != 0 && bits >= cell_bits_) return;
  const u64 cells = (region_size >> bits) + 1;
  for (Bytes& column : columns_) {
    if (column.get() == nullptr) continue;
    Bytes finer(cells * sizeof(Entry));
    for (u64 cell = 0; cell < cells; ++cell)
      finer.get<Entry>()[cell] = column.get<Entry>()[cell >> (cell_bits_ - bits)];
    column = std::move(finer);
  }
  cells_ = cells;
  cell_bits_ = bits;
}

Entry* Shadow::make_column(Column which) {
  if (column(which) == nullptr) columns_[which] = Bytes(cells_ * sizeof(Entry));
  return column(which);
}

void Shadow::note_strong(const Lanes<u32>& offsets, u32 size) {
  Span& own = strong_spans_[std::countr_zero(size)];
  u32 lowest = own.begin;
  u32 highest = 0;
  for (const u32 offset : offsets) {
    lowest = std::min(lowest, offset);
    highest = std::max(highest, offset);
  }
  own = {lowest, std::max(own.end, highest + size)};
  for (const Span& other : strong_spans_)
    strong_mixed |= &other != &own && other.begin < own.end && own.begin < other.end;
}

Shadow& History::shadow(const Region& region) {
  if (region.id >= shadows_.size()) shadows_.resize(region.id + 1);
  if (!shadows_[region.id]) shadows_[region.id] = std::make_unique<Shadow>();
  Shadow& shadow = *shadows_[region.id];
  if (shadow.epoch != epoch_) {
    if (shadow.generation != generation_) shadow = {};
    shadow.generation = generation_;
    shadow.epoch = epoch_;
    shadow.written = false;
    shadow.deferred.clear();
    shadow.deferred_offsets.clear();
    shadow.ranges.clear();
  }
  return shadow;
}

void History::drop(const Region& region) {
  if (region.id < shadows_.size()) shadows_[region.id] = {};
}

void History::forget() {
  first_stamp_ += static_cast<u32>(stamps_.size());
  first_link_ += static_cast<u32>(links_.size());
  stamps_.clear();
  links_.clear();
  ++epoch_;
  if (first_stamp_ < (LINK >> 5) - 2 * MAX_STAMPS && first_link_ < LINK - 2 * MAX_LINKS) return;
  first_stamp_ = 1;
  first_link_ = 0;
  ++generation_;
}

Entry History::add(const Stamp& stamp) {
  u32& recent = recent_[(stamp.instruction * 37 + stamp.warp) % recent_.size()];
  if (recent >= stamps_.size() || stamps_[recent] != stamp) {
    recent = static_cast<u32>(stamps_.size());
    stamps_.push_back(stamp);
  }
  return (first_stamp_ + recent) << 5;
}

Entry History::prepend(Entry access, Entry list) {
  if (!is_live(list) || links_.size() >= MAX_LINKS) return access;
  links_.push_back({access, list});
  return LINK | static_cast<u32>(first_link_ + links_.size() - 1);
}

}  // namespace pmpp::emulator
