/// @file
/// `cp.async`. A copy lands only when it is waited for, which is as late as a GPU may leave it.
#pragma once

#include "emulator/machine/decoder.h"
#include "emulator/machine/state.h"

namespace pmpp::emulator {

/// Lands these lanes' copies, apart from those of their `keep` latest groups. With -1, uncommitted ones land too.
void finish_copies(Warp& warp, LaneMask lanes, int keep = -1);

/// `cp.async.bulk`, which is TMA's.
void decode_bulk_copy(Decoder& d);

}  // namespace pmpp::emulator
