/// @file
/// Tries the whole path from source to finding, for `pmpp doctor`.
#pragma once

namespace pmpp {

/// Compiles and runs a small program that has a race. Throws SetupError unless that race is found on its line.
void prove_emulator_works();

}  // namespace pmpp
