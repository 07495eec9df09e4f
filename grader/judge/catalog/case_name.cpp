#include "judge/catalog/case_name.h"

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "base/text.h"

namespace pmpp {

int case_size(const std::string& name, const std::string& key) {
  const std::size_t at = ("," + name).find("," + key + "=");
  int size = 0;
  if (at == std::string::npos ||
      std::from_chars(name.data() + at + key.size() + 1, name.data() + name.size(), size).ec != std::errc()) {
    throw std::invalid_argument("the case " + name + " gives no number for " + key);
  }
  return size;
}

bool case_has(const std::string& name, const std::string& word) {
  return ("," + name + ",").find("," + word + ",") != std::string::npos;
}

bool is_within_case(const std::string& name, const std::string& other) {
  const auto is_matched = [&](const std::string& part) {
    const std::size_t equals = part.find('=');
    if (equals == std::string::npos) return case_has(other, part);
    const std::string key = part.substr(0, equals);
    return contains("," + other, "," + key + "=") && case_size(name, key) <= case_size(other, key);
  };
  return std::ranges::count(name, ',') == std::ranges::count(other, ',') &&
         std::ranges::all_of(split(name, ','), is_matched);
}

std::string spaced_case(const std::string& name) {
  std::string spaced;
  for (const char c : name) spaced += c == '=' ? " = " : c == ',' ? ", " : std::string(1, c);
  return spaced;
}

}  // namespace pmpp
