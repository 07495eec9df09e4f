#include "emulator/machine/instructions/bulk_transfer.h"

#include <fmt/format.h>

#include "emulator/machine/instructions/access.h"
#include "emulator/machine/instructions/mbarriers.h"
#include "emulator/machine/instructions/waiting.h"
#include "emulator/machine/shared_layout.h"
#include "emulator/machine/undefined.h"

namespace pmpp::emulator {
namespace {

u64 offset_in(const Region& array, u32 address) { return SHARED_WINDOW + address % (1 << RANK_SHIFT) - array.base; }

void move_bytes(const BulkTransfer& transfer, Region& to, u64 offset, const Region& from, u64 from_offset, u32 bytes) {
  std::memmove(to.data.get() + offset, from.data.get() + from_offset, bytes);
  to.copy_states(offset, from, from_offset, bytes);
  for (u32 byte = 0; byte < bytes && from.undefined != 0; ++byte) {
    if (to.state(offset + byte) != UNWRITTEN) continue;
    to.states()[offset + byte] =
        make_origin(transfer.warp, transfer.instruction, transfer.lane, Origin::Cause::Load, &from, from_offset + byte);
  }
}

void announce_near_side(const BulkTransfer& transfer, const Region& array, bool writes, const Signal& done) {
  std::vector<u32> offsets;
  offsets.reserve(transfer.pieces.size());
  for (const Piece& piece : transfer.pieces) offsets.push_back(static_cast<u32>(offset_in(array, piece.shared)));
  announce({transfer.warp, transfer.lane, transfer.instruction, array, offsets, writes, transfer.element_size,
            transfer.swizzle, done});
}

std::pair<Region&, u64> barrier_in(const BulkTransfer& transfer, Block& block, u32 address) {
  for (Region& array : block.shared) {
    if (array.holds(array.base + offset_in(array, address), 8)) return {array, offset_in(array, address)};
  }
  transfer.refuse(Fault::Kind::UnsetBarrier, "");
}

}  // namespace

void BulkTransfer::refuse(Fault::Kind kind, std::string text) const {
  refuse_async(warp, lane, instruction, kind, std::move(text));
}

Region& BulkTransfer::shared_array(u32 address, u64 bytes) const {
  const u64 generic = SHARED_WINDOW + address;
  Region* array = nearest_shared_array(warp, generic);
  const u64 own = generic - rank_bits(warp.block, generic);
  if (array == nullptr || !array->holds(own, 1))
    refuse(Fault::Kind::StrayAsync, "gives a bulk copy an address that is in no shared array");
  // A swizzle may put a chunk anywhere in its row.
  if (!array->holds(own, round_up(bytes, std::max<u64>(swizzle, CHUNK_BYTES)))) {
    refuse(Fault::Kind::StrayAsync, fmt::format("copies {} bytes at byte {} of {}, which has {}", bytes,
                                                own - array->base, array->name, array->size));
  }
  return *array;
}

Region& BulkTransfer::allocation(Address start) const {
  Region* region = warp.launch.machine.memory.nearest(start);
  if (region == nullptr || region->freed)
    refuse(Fault::Kind::StrayAsync, "gives a bulk copy an array that is not the GPU's, or has been freed");
  for (const Piece& piece : pieces) {
    if (piece.bytes == 0 || region->holds(piece.far, piece.bytes)) continue;
    refuse(Fault::Kind::StrayAsync,
           fmt::format("has a bulk copy reach byte {} of {}, which has {}", static_cast<s64>(piece.far - region->base),
                       region->name.empty() ? "an allocation" : region->name, region->size));
  }
  return *region;
}

Signal BulkTransfer::phase_of(Block& block, u32 barrier) const {
  const auto [array, offset] = barrier_in(*this, block, barrier);
  return present_phase(warp, lane, instruction, array, offset);
}

void BulkTransfer::load(Region& array, const Region& from, u32 barrier) const {
  const Signal done = phase_of(*array.block, barrier);
  for (const Piece& piece : pieces) {
    const u64 offset = offset_in(array, piece.shared);
    if (piece.bytes != 0) move_bytes(*this, array, offset, from, piece.far - from.base, piece.bytes);
    if (piece.bytes == CHUNK_BYTES) continue;
    std::memset(array.data.get() + offset + piece.bytes, 0, CHUNK_BYTES - piece.bytes);
    array.set_states(offset + piece.bytes, CHUNK_BYTES - piece.bytes, DEFINED);
  }
  announce_near_side(*this, array, true, done);
  release(warp, LANE_BIT[lane], done);
  const auto [home, offset] = barrier_in(*this, *array.block, barrier);
  deliver_bytes(instruction, home, offset, pieces.size() * CHUNK_BYTES);
}

void BulkTransfer::store(const Region& array, Region& to) {
  for (Piece& piece : pieces) {
    if (piece.bytes == 0) continue;
    const u64 near = offset_in(array, piece.shared);
    const u64 far = piece.far - to.base;
    // TMA stores whole chunks, even past the end of a row. Past an allocation's end a GPU has only padding.
    piece.bytes = static_cast<u32>(std::min<u64>(CHUNK_BYTES, to.size - far));
    const u64 undefined = to.undefined;
    piece.has_changed = std::memcmp(to.data.get() + far, array.data.get() + near, piece.bytes) != 0;
    move_bytes(*this, to, far, array, near, piece.bytes);
    piece.has_changed |= to.undefined != undefined;
  }
  announce_far_side(to, true);
}

void BulkTransfer::announce_reading(const Region& array, const Signal& done) const {
  announce_near_side(*this, array, false, done);
}

void BulkTransfer::announce_far_side(Region& region, bool writes) const {
  MemoryForm form{.space = Space::Global, .reads = !writes, .writes = writes};
  Access access(warp, instruction, form);
  access.region = &region;
  access.ordered_by = static_cast<s8>(lane);
  int count = 0;
  const auto flush = [&] {
    if (count == 0) return;
    std::fill(access.offsets.begin() + count, access.offsets.end(), access.offsets[0]);
    access.lanes = ALL_LANES >> (WARP_SIZE - std::exchange(count, 0));
    announce(warp, access);
    access.changed = 0;
  };
  for (const Piece& piece : pieces) {
    const auto size = static_cast<u8>(1 << std::countr_zero(piece.bytes | CHUNK_BYTES));
    for (u32 byte = 0; byte < piece.bytes; byte += size) {
      if (count == WARP_SIZE || size != form.size) flush();
      form.size = size;
      form.element_size = std::clamp<u8>(element_size, 1, size);
      access.changed |= piece.has_changed ? LANE_BIT[count] : 0;
      access.offsets[count++] = static_cast<u32>(piece.far - region.base) + byte;
    }
  }
  flush();
}

}  // namespace pmpp::emulator
