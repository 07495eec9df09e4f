/// @file
/// Reads the name of a case, such as `rows=3,cols=1025,whole`.
#pragma once

#include <string>

namespace pmpp {

/// The number after `key=`. Throws std::invalid_argument if there is none.
int case_size(const std::string& name, const std::string& key);
bool case_has(const std::string& name, const std::string& word);
/// Whether both have the same words, and no size of `name` is above that of `other`.
bool is_within_case(const std::string& name, const std::string& other);
/// As a report shows it: `rows = 3, cols = 1025, whole`.
std::string spaced_case(const std::string& name);

}  // namespace pmpp
