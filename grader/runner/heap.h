/// @file
/// Knows the host's blocks from `malloc` and `new`. A program must be linked with it ahead of the C library.
#pragma once

#include "protocol/values.h"

namespace pmpp::host {

/// The live block that holds this address, as large as was asked for. Empty if there is none.
Span heap_block_at(Address address);

}  // namespace pmpp::host
