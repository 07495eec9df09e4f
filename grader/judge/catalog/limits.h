/// @file
/// The cases that a user may make up: any sizes that the task allows.
#pragma once

#include "judge/catalog/catalog.h"

namespace pmpp {

/// The emulator takes such a case only if its arrays hold no more.
inline constexpr std::uint64_t MOST_BYTES_OF_A_CHOSEN_CASE = std::uint64_t{64} << 20;

/// A case as the user typed it, with its sizes in the exercise's order. Throws a SetupError that names the limit if the
/// task does not allow it.
std::string case_named(const NamedExercise& exercise, const std::string& typed);

/// Throws a SetupError.
[[noreturn]] void refuse_as_too_large(const std::string& name);

}  // namespace pmpp
