/// @file
/// Names and numbers as people and platforms write them.
#pragma once

#include <optional>
#include <string>

namespace pmpp::classroom {

/// Trimmed and in lower case, for comparing names. Only ASCII letters change.
std::string folded(std::string_view text);
bool is_digits(std::string_view text);
/// A plain decimal, with a point or a comma.
std::optional<double> number_in(std::string_view text);
/// To two decimals at most.
std::string mark_text(double mark);
/// Safe as the name of a file and in a link, and different for different texts.
std::string file_name_for(std::string_view text);
/// "1 file", "2 files".
std::string count_of(std::size_t count, std::string_view noun);

}  // namespace pmpp::classroom
