/// @file
/// What every memory instruction shares: its modifiers, finding each lane's bytes, and telling the observers.
#pragma once

#include "emulator/machine/instructions/tables.h"

namespace pmpp::emulator {

constexpr u64 window_of(Space space) {
  return space == Space::Shared ? SHARED_WINDOW : space == Space::Local ? LOCAL_WINDOW : 0;
}

constexpr Space space_of(u64 generic_address) {
  if ((generic_address - SHARED_WINDOW) >> 32 == 0) return Space::Shared;
  return (generic_address - LOCAL_WINDOW) >> 32 == 0 ? Space::Local : Space::Global;
}

/// Takes the state space. A device function's parameters are in its frame, so there `.param` gives Local.
Space take_space(Decoder& d);

/// Takes the modifiers that say how an access is ordered, and drops the hints about caching.
void take_ordering(Decoder& d, MemoryForm& form);

/// Emits a step with an address operand in its first source.
Instruction& emit_access(Decoder& d, Handler run, std::size_t address_operand, MemoryForm form, Flow flow = Flow::Next);

/// Splits the lanes of one access by the region that they touch. A lane whose address is bad is reported and left out.
class Regions {
 public:
  Regions(Warp& warp, const Instruction& instruction, LaneMask lanes)
      : Regions(warp, instruction, instruction.memory, instruction.sources[0], instruction.offset, lanes) {}
  Regions(Warp& warp, const Instruction& instruction, const MemoryForm& form, Reg base, s64 offset, LaneMask lanes)
      : warp_(warp),
        base_(base),
        offset_(offset),
        remaining_(lanes),
        faulted_(warp.undefined(base) & lanes),
        access_(warp, instruction, form) {
    if (faulted_ != 0) leave_out_undefined();
  }

  /// The next group of lanes, or null.
  Access* next() {
    return remaining_ != 0 && ((remaining_ == ALL_LANES && find_stride()) || find_group()) ? &access_ : nullptr;
  }
  /// The lanes that were left out so far.
  LaneMask faulted() const { return faulted_; }

 private:
  /// Where a lane's address leads.
  struct Target {
    Space space = Space::Global;
    Region* region = nullptr;  ///< that holds it or lies nearest
    u64 limit = 0;             ///< of offsets into that; 0 if this lane's is beyond it
    u64 shift = 0;             ///< from the base register to such an offset
  };

  void leave_out_undefined();
  Target target_of(int lane) const;
  bool find_stride();
  bool find_group();
  u64 address(int lane) const;
  void reject(int lane, const Region* nearest, u64 size);

  Warp& warp_;
  Reg base_;
  s64 offset_;
  LaneMask remaining_;
  LaneMask faulted_;
  Access access_;
};

/// Tells the observers about an access that has been carried out.
void announce(Warp& warp, const Access& access);

/// A value read from memory, with what is known of its validity.
struct Datum {
  u64 value = 0;
  u64 undefined_bits = 0;
  ByteState origin = DEFINED;
};

Datum read_register(Warp& warp, const Instruction& instruction, Reg reg, int lane);
void write_register(Warp& warp, Reg reg, int lane, const Datum& datum);

/// Up to 8 bytes, which start `skip` bytes into one lane's part of an access.
Datum read_memory(Warp& warp, const Access& access, int lane, int skip, int size);
void write_memory(Access& access, int lane, int skip, int size, const Datum& datum);

/// The region of the bytes at a generic address, and their offset in it. Null unless the thread may touch them all.
std::pair<Region*, u64> look_up(Warp& warp, int lane, u64 address, u64 size);

}  // namespace pmpp::emulator
