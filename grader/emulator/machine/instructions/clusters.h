/// @file
/// What other families of instructions leave to that of clusters.
#pragma once

#include "emulator/machine/decoder.h"

namespace pmpp::emulator {

/// `barrier.cluster`.
void decode_cluster_barrier(Decoder& d);

/// Whether a generic address is one of the block's own shared memory, and not of another's.
Reg is_in_own_shared(Decoder& d, Reg address);

}  // namespace pmpp::emulator
