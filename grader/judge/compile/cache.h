/// @file
/// Keeps binaries by the contents of what they were built from. It only saves time: any trouble with it is a miss.
#pragma once

#include "judge/compile/build.h"

namespace pmpp {

/// Fills in the binary and its notes, if the key and every header that was included are the same as before.
bool fetch_build(const std::string& key, Build& build);
void store_build(const std::string& key, const Build& build);

}  // namespace pmpp
