/// @file
/// What students get of an instructor's own exercises: no solution, and no hidden case.
#pragma once

#include "base/files.h"

namespace pmpp::classroom {

/// The source of an exercise, with nothing between the braces of each `.hidden = {…}`.
std::string without_hidden_cases(const std::string& source);

/// Takes them out of the definitions in a copy of a folder of private exercises, and gives how many there were. Throws
/// SetupError if one is still defined afterwards, or if any file there names one.
std::size_t remove_hidden_cases(const fs::path& copy);

/// Copies the definitions, the chapters and the starters of `course` into `out`, which must be new or empty, and gives
/// the number of hidden cases that were left out. If it throws SetupError, it has written nothing.
std::size_t write_handout(const fs::path& course, const fs::path& out);

}  // namespace pmpp::classroom
