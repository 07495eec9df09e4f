#include "inspect/writers.h"

namespace pmpp::inspect {

void Writers::begin(const emulator::Block& block) {
  for (const Region& region : block.shared) shadow_.forget(&region);
}

Writer Writers::add(const Write& write) {
  constexpr std::size_t MOST_WRITES = 1 << 25;
  if (writes_.size() >= MOST_WRITES) return 0;
  writes_.push_back(write);
  return static_cast<Writer>(writes_.size() - 1) * WARP_SIZE;
}

void Writers::note(const Access& store, u32 line, u32 step) {
  if (store.region->space == Space::Local || store.lands) return;
  const Warp& warp = store.warp;
  const Writer first = add({static_cast<u32>(launches_.size() - 1), warp.block.index, warp.index, line, step});
  for (const int lane : EachLane(store.lanes))
    shadow_.set(*store.region, store.offsets[lane], store.form->size,
                first != 0 ? first + (store.ordered_by >= 0 ? store.ordered_by : lane) : 0);
}

void Writers::note(const emulator::Move& copy, u32 line) {
  const Writer host = add({.line = line});
  if (copy.from == nullptr) return shadow_.set(copy.to, copy.offset, copy.bytes, host);
  std::vector<std::tuple<u64, u64, Writer>> pieces;
  shadow_.for_each(*copy.from, copy.from_offset, copy.bytes,
                   [&](u64 at, u64 bytes, Writer writer) { pieces.emplace_back(at, bytes, writer); });
  for (const auto& [at, bytes, writer] : pieces)
    shadow_.set(copy.to, at - copy.from_offset + copy.offset, bytes, writer != 0 ? writer : host);
}

}  // namespace pmpp::inspect
