/// @file
/// Accesses that are set aside, one record for a whole run of warps where it can be.
#pragma once

#include "emulator/checks/block_order.h"
#include "emulator/machine/observer.h"

namespace pmpp::emulator {

/// An access that nothing could race with when it happened. It enters the cells only if one follows that could.
struct DeferredAccess {
  AccessRecord record{};
  LaneMask lanes = 0;
  Stride stride{};  ///< if it does not hold, the offsets are in Shadow::deferred_offsets
  u16 size = 0;
  u16 block_warps = 0;  ///< 0 if it is to stand for one warp only
  /// It stands for so many warps that follow one another in the grid, each of which took the next row of 32 elements.
  u32 warps = 0;
  u32 time_step = 0;  ///< from each of their blocks to the next

  /// Stands for this access too, if it is the next of those.
  bool takes_in(const Access& access, const AccessRecord& now) {
    const u32 blocks = now.block - record.block;
    const u32 step = blocks == 1 && now.warp == 0 ? now.time - record.time : time_step;
    if (u64{blocks} * block_warps + now.warp != record.warp + warps ||
        access.stride.first != stride.first + warps * WARP_SIZE * size || now.instruction != record.instruction ||
        now.operation != record.operation || now.time != record.time + blocks * step || block_warps == 0 ||
        warps == 0 || access.form->size != size || !access.stride.is_row_of(size) || !stride.is_row_of(size))
      return false;
    ++warps;
    time_step = step;
    return true;
  }

  /// Calls `visit(record, stride)` for each of its warps.
  template <class Visit>
  void for_each_warp(const Visit& visit) const {
    AccessRecord one = record;
    Stride its = stride;
    for (u32 i = 0; i < warps; ++i, its.first += WARP_SIZE * size) {
      visit(one, its);
      if (++one.warp == block_warps) one.warp = 0, ++one.block, one.time += time_step;
    }
  }
};

}  // namespace pmpp::emulator
