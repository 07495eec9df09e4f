#include "emulator/machine/memory.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace pmpp::emulator {
namespace {

/// Counting in single bytes, a stretch at a time, lets the compiler use whole vectors.
PMPP_VECTORISED u64 count_undefined(const ByteState* states, u64 bytes) {
  constexpr u64 STRETCH = 128;
  u64 count = 0;
  for (; bytes >= STRETCH; bytes -= STRETCH, states += STRETCH) {
    u8 some = 0;
    for (u64 i = 0; i < STRETCH; ++i) some += states[i] != DEFINED ? 1 : 0;
    count += some;
  }
  return count + bytes - std::count(states, states + bytes, DEFINED);
}

}  // namespace

void Region::resize(u64 bytes, bool tracked, Bytes::Use use) {
  size = bytes;
  data = Bytes(bytes, use);
  listed_states = tracked ? Bytes(bytes, use) : Bytes();
  is_written_in_order = true;
  has_listed_states = false;
  known_bits = {};
  undefined = tracked ? bytes : 0;
}

void Region::list_states() const {
  if (!is_tracked()) return;
  std::memset(listed_states.get(), DEFINED, size - undefined);
  if (has_listed_states) std::memset(listed_states.get() + size - undefined, UNWRITTEN, undefined);
  has_listed_states = true;
  is_written_in_order = false;
}

void Region::set_states(u64 offset, u64 bytes, ByteState state) {
  if (!is_tracked() || (undefined == 0 && state == DEFINED)) return;
  if (bytes == size && state <= DEFINED) {
    is_written_in_order = true;
    undefined = state == DEFINED ? 0 : size;
  } else if (state == DEFINED && is_known_defined(offset)) {
    undefined = std::min(undefined, size - offset - bytes);
  } else {
    undefined -= count_undefined(states() + offset, bytes);
    std::memset(states() + offset, state, bytes);
    undefined += state == DEFINED ? 0 : bytes;
  }
  if (state == DEFINED) return;
  if (known_bits.get() != nullptr) std::memset(known_bits.get() + offset, 0, bytes);
}

void Region::set_known_bits(u64 offset, u8 bits) {
  if (known_bits.get() == nullptr && bits != 0) known_bits = Bytes(size, Bytes::Use::Sparse);
  if (known_bits.get() != nullptr) known_bits.get()[offset] = bits;
}

void Region::poison_undefined(u64 offset, u64 bytes) const {
  for (u64 at = offset; undefined != 0 && at < offset + bytes; ++at) {
    if (state(at) != DEFINED) data.get()[at] |= static_cast<u8>(~known_bits_of(at));
  }
}

void Region::copy_states(u64 offset, const Region& from, u64 from_offset, u64 bytes) {
  if (from.is_known_defined(from_offset + bytes) || !is_tracked()) return set_states(offset, bytes, DEFINED);
  const u64 before = count_undefined(states() + offset, bytes);
  std::memmove(states() + offset, from.states() + from_offset, bytes);
  undefined += count_undefined(states() + offset, bytes) - before;
  if (from.known_bits.get() != nullptr) {
    if (known_bits.get() == nullptr) known_bits = Bytes(size, Bytes::Use::Sparse);
    std::memmove(known_bits.get() + offset, from.known_bits.get() + from_offset, bytes);
  } else if (known_bits.get() != nullptr) {
    std::memset(known_bits.get() + offset, 0, bytes);
  }
}

u64 GlobalMemory::bytes_free(Region::Kind kind) const {
  return capacity_ - (kind == Region::Kind::Pinned ? pinned_ : used_[device_]);
}

Region& GlobalMemory::add(u64 key, u64 base, u64 size, Region::Kind kind) {
  Region& region = regions_[key];
  region.id = static_cast<u32>(regions_.size() - 1);
  region.kind = kind;
  region.base = base;
  region.size = size;
  region.device = device_;
  region.previous = std::exchange(last_, &region);
  used_by(region) += size;
  return region;
}

Region* GlobalMemory::allocate(u64 size, Region::Kind kind, bool tracked, int file) {
  // No 32-bit index reaches from one of the first regions into another. Later ones sit closer, so that addresses last.
  const u64 gap = regions_.size() < 256 ? u64{1} << 35 : u64{1} << 20;
  if (size > std::min(bytes_free(kind), LARGEST_REGION) || next_ + size + 2 * gap > DEVICE_ADDRESSES_END)
    return nullptr;
  const u64 base = next_ + gap;
  next_ = round_up(base + size, 1 << 16) + gap;
  Region& region = add(base, base, size, kind);
  region.resize(size, tracked, use_);
  region.is_shared = file >= 0;
  if (region.is_shared) region.data = Bytes(size, file, shared_offset(base));
  return &region;
}

Region* GlobalMemory::register_host(const Span& span, int file) {
  if (span.bytes > std::min(bytes_free(Region::Kind::Pinned), LARGEST_REGION) ||
      shared_offset(span.address) + span.bytes > SHARED_FILE_BYTES)
    return nullptr;
  Region& region = add(regions_.size(), span.address, span.bytes, Region::Kind::Pinned);
  region.is_shared = true;
  region.data = Bytes(span.bytes, file, shared_offset(span.address));
  return registered_[span.address] = &region;
}

bool GlobalMemory::overlaps_registered(const Span& span) const {
  const auto above = registered_.lower_bound(span.address + span.bytes);
  return above != registered_.begin() && std::prev(above)->first + std::prev(above)->second->size > span.address;
}

void GlobalMemory::free(Region& region) {
  used_by(region) -= region.size;
  if (region.is_registered()) registered_.erase(region.base);
  region.freed = true;
  region.data = {};
  region.listed_states = {};
  region.known_bits = {};
  region.undefined = 0;
}

Region* GlobalMemory::nearest(u64 address) {
  if (!is_device_address(address))
    return overlaps_registered({address, 1}) ? std::prev(registered_.upper_bound(address))->second : nullptr;
  const auto above = regions_.upper_bound(address);
  if (above == regions_.begin() || !is_device_address(std::prev(above)->first))
    return above != regions_.end() ? &above->second : nullptr;
  Region& below = std::prev(above)->second;
  const u64 end = below.base + below.size;
  const bool below_is_closer = above == regions_.end() || address <= end || address - end < above->first - address;
  return below_is_closer ? &below : &above->second;
}

}  // namespace pmpp::emulator
