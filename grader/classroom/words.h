/// @file
/// Names and numbers as people and platforms write them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text.h"

namespace pmpp::classroom {

/// Valid UTF-8 in Unicode's form NFC. A Mac may store an accent apart from its letter.
std::string composed(std::string_view text);
/// Trimmed, and the same whatever its case and its Unicode form, for comparing names.
std::string folded(std::string_view text);
/// Folded, with no accents or punctuation, for names that a platform has made fit for a file.
std::vector<std::string> words_of(std::string_view name);
/// Those words, run together.
std::string letters_of(std::string_view name);
bool is_digits(std::string_view text);
/// A plain decimal, with a point or a comma.
std::optional<double> number_in(std::string_view text);
/// To two decimals at most.
std::string mark_text(double mark);
/// Safe as the name of a file and in a link, and different for different texts.
std::string file_name_for(std::string_view text);
/// The same, but the letters of every script stay.
std::string readable_name_for(std::string_view text);
/// Only its letters and digits, in any script, with `between` in place of each run of anything else.
std::string letters_and_digits(std::string_view text, std::string_view between);
/// "a, b and 7 more".
std::string some_of(const std::vector<std::string>& items, std::size_t most = 5);

}  // namespace pmpp::classroom
