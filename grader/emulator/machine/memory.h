/// @file
/// The device's memory: separate regions with unmapped gaps between, and a state for each byte.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/bytes.h"
#include "emulator/machine/lanes.h"
#include "emulator/ptx/syntax.h"
#include "protocol/values.h"

namespace pmpp::emulator {

using ptx::Space;

struct Block;

/// Where shared and local addresses lie among generic ones.
inline constexpr u64 SHARED_WINDOW = 0x1e00'0000'0000;
inline constexpr u64 LOCAL_WINDOW = 0x1f00'0000'0000;
/// The local address of a thread's first frame.
inline constexpr u64 STACK_BASE = 1 << 24;

/// Offsets into a region have 32 bits.
inline constexpr u64 LARGEST_REGION = UINT32_MAX;

/// Whether a byte holds a value. Any state above DEFINED is a copy of an undefined value, and names its Origin.
using ByteState = u8;
inline constexpr ByteState UNWRITTEN = 0;
inline constexpr ByteState DEFINED = 1;

/// One allocation, variable or shared array.
struct Region {
  enum class Kind : u8 { Allocation, Managed, Pinned, Heap, Variable, Argument, Lent };

  Space space = Space::Global;
  Kind kind = Kind::Lent;  ///< by whoever calls the program, as the judge lends `solve` its arrays
  u32 id = 0;              ///< counts up among global regions, and among one block's shared arrays
  u64 base = 0;
  u64 size = 0;
  Bytes data;
  /// Absent where every byte always counts as defined. Read it through `states()`.
  Bytes listed_states;
  /// Most arrays are written from their start onwards. While that is so, `undefined` says all, and the list is out of
  /// date and takes no memory: the last bytes are UNWRITTEN, and the others DEFINED.
  mutable bool is_written_in_order = true;
  mutable bool has_listed_states = false;
  /// Of each byte that is not DEFINED, the bits that hold a value all the same, as a bit-field's do. It is absent until
  /// there are any.
  Bytes known_bits;
  u64 undefined = 0;  ///< how many bytes are not DEFINED

  std::string name;
  int element_size = 0;             ///< 0 if unknown
  bool is_input = false;            ///< it must not change
  bool is_pinned_argument = false;  ///< pinned, and lent to the program
  bool is_shared = false;           ///< its bytes lie in the file that the host maps
  bool is_side_input = false;       ///< so much smaller than the main input that a cache would hold it
  bool is_pooled = false;           ///< it came from `cudaMallocAsync`
  bool freed = false;
  u32 device = 0;
  const Region* previous = nullptr;  ///< that was made just before it
  Block* block = nullptr;            ///< whose shared memory it is
  CallSite allocated_at;
  CallSite freed_at;

  /// Gives it `bytes` bytes, all unwritten if `tracked`.
  void resize(u64 bytes, bool tracked, Bytes::Use use = Bytes::Use::Dense);
  bool is_lent() const { return kind == Kind::Lent || is_pinned_argument; }
  /// Whether the host can reach it too.
  bool is_mapped() const { return kind == Kind::Managed || kind == Kind::Pinned; }
  /// Whether it is the host's own memory, at the host's address.
  bool is_registered() const { return kind == Kind::Pinned && !is_device_address(base); }
  bool holds(u64 address, u64 bytes) const { return address - base <= size && bytes <= size - (address - base); }
  ByteState state(u64 offset) const {
    if (is_known_defined(offset + 1)) return DEFINED;
    return is_written_in_order ? UNWRITTEN : listed_states.get()[offset];
  }
  /// Whether it is known, with no look at the list, that every byte before `end` is DEFINED.
  bool is_known_defined(u64 end) const { return undefined == 0 || (is_written_in_order && end <= size - undefined); }
  bool is_tracked() const { return listed_states.get() != nullptr; }
  /// Each byte's. Whoever changes one must keep `undefined` true.
  ByteState* states() const {
    if (is_written_in_order) list_states();
    return listed_states.get();
  }
  void list_states() const;
  void set_states(u64 offset, u64 bytes, ByteState state);
  u8 known_bits_of(u64 offset) const { return known_bits.get() != nullptr ? known_bits.get()[offset] : 0; }
  void set_known_bits(u64 offset, u8 bits);
  /// Sets every bit that holds no value. They must not pass for zeros where they cannot be followed.
  void poison_undefined(u64 offset, u64 bytes) const;
  void copy_states(u64 offset, const Region& from, u64 from_offset, u64 bytes);
};

/// Global and constant memory. An address is never used twice, so a stale pointer is always recognised.
class GlobalMemory {
 public:
  explicit GlobalMemory(u64 capacity) : capacity_(capacity) {}

  /// Of the regions that are made from now on.
  void expect_use(Bytes::Use use) { use_ = use; }
  void choose_device(u32 device) { device_ = device; }

  /// A new region, or null if the device has too little memory left. Given a `file`, it lies there, where the host can
  /// map it too.
  Region* allocate(u64 size, Region::Kind kind, bool tracked, int file = -1);
  /// Pinned memory at an address of the host's, whose bytes lie in `file`. Null if there is no room.
  Region* register_host(const Span& span, int file);
  void free(Region& region);
  /// The region that holds this address or lies closest to it, freed or not. Outside the device's addresses, the
  /// registered one that holds it, or null.
  Region* nearest(u64 address);
  bool overlaps_registered(const Span& span) const;
  u64 bytes_free(Region::Kind kind = Region::Kind::Allocation) const;
  /// By their addresses, but registered ones by their numbers, since the host may use an address again.
  std::map<u64, Region>& regions() { return regions_; }
  const std::map<u64, Region>& regions() const { return regions_; }

 private:
  Region& add(u64 key, u64 base, u64 size, Region::Kind kind);
  u64& used_by(const Region& region) { return region.kind == Region::Kind::Pinned ? pinned_ : used_[region.device]; }

  std::map<u64, Region> regions_;
  std::map<u64, Region*> registered_;
  const Region* last_ = nullptr;
  u64 next_ = DEVICE_ADDRESSES_BEGIN;
  Bytes::Use use_ = Bytes::Use::Dense;
  u32 device_ = 0;
  u64 capacity_;  ///< of each device, and of pinned memory
  std::array<u64, MAX_DEVICES> used_{};
  u64 pinned_ = 0;
};

}  // namespace pmpp::emulator
