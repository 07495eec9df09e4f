/// @file
/// Recognises a published solution by its compiled kernels, whatever its names, comments and layout have become.
#pragma once

#include "classroom/work/journal.h"

namespace pmpp::classroom {

// These two are of a binary that was built for the emulator. Each is empty if it has no kernel.
std::string_view ptx_in(std::string_view binary);
std::string fingerprint_of(std::string_view binary);

/// Whether a binary calls cuBLAS, cuDNN or another of NVIDIA's compiled libraries.
bool calls_a_library(std::string_view binary);

/// The library solutions are left out: everyone who calls the same function gets the same kernels.
inline constexpr const char* PUBLISHED_VARIANTS[] = {"", ".naive", ".tuned"};

/// Where `published_fingerprints` leaves the PTX of a solution, and that of the starter. Either may not exist.
fs::path published_ptx_file(const fs::path& solution, const Journal& journal);
fs::path starter_ptx_file(const NamedExercise& exercise, const Journal& journal);

/// Compiles the reference, naive and tuned solutions of these exercises, on every core, unless the journal has them as
/// they are now.
Published published_fingerprints(const std::vector<const NamedExercise*>& exercises, const Journal& journal);

}  // namespace pmpp::classroom
