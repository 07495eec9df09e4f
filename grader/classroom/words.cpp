#include "classroom/words.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>

#include "base/storage.h"
#include "base/text.h"

namespace pmpp::classroom {

namespace {

std::string mapped(std::string_view bytes, int options) {
  const std::string text = valid_utf8(bytes);
  utf8proc_uint8_t* result = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &result,
                   static_cast<utf8proc_option_t>(options | UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  if (size < 0) throw std::runtime_error(utf8proc_errmsg(size));
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owned(result, std::free);
  return {result, result + size};
}

constexpr int FOLDING = UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE;

}  // namespace

std::string composed(std::string_view text) { return mapped(text, 0); }

std::string folded(std::string_view text) { return trim(mapped(text, FOLDING)); }

std::vector<std::string> words_of(std::string_view name) {
  std::string plain = mapped(name, FOLDING | UTF8PROC_STRIPMARK | UTF8PROC_LUMP);
  std::ranges::replace_if(plain, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; }, ' ');
  std::vector<std::string> words = split(plain, ' ');
  std::erase(words, "");
  return words;
}

std::string letters_of(std::string_view name) {
  std::string letters;
  for (const std::string& word : words_of(name)) letters += word;
  return letters;
}

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
}

std::optional<double> number_in(std::string_view text) {
  const std::string plain = replace_all(folded(text), ",", ".");
  if (std::ranges::count(plain, '.') > 1 || !is_digits(replace_all(plain, ".", ""))) return std::nullopt;
  return std::strtod(plain.c_str(), nullptr);
}

std::string mark_text(double mark) { return fmt::format("{}", std::round(mark * 100) / 100); }

std::string file_name_for(std::string_view text) {
  constexpr std::size_t MAX_LENGTH = 60;
  std::string name(text.substr(0, MAX_LENGTH));
  // Capitals go too, since some file systems do not tell them from small letters.
  for (char& c : name) {
    c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    if (std::isalnum(static_cast<unsigned char>(c)) == 0 && c != '-') c = '_';
  }
  if (name.starts_with('-')) name[0] = '_';
  return name == text && !name.empty() ? name : name + "~" + digest_of(text).substr(8);
}

std::string letters_and_digits(std::string_view text, std::string_view between) {
  constexpr std::size_t MAX_BYTES = 120;
  const std::string whole = composed(text);
  std::string kept;
  bool has_gap = false;
  for (std::size_t at = 0, size = 0; at < whole.size() && kept.size() < MAX_BYTES; at += size) {
    utf8proc_int32_t character = 0;
    size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(whole.data()) + at, std::ssize(whole) - at,
                            &character);
    const bool stays = contains("LMN", {utf8proc_category_string(character), 1});
    if (stays) kept.append(has_gap && !kept.empty() ? between : "").append(whole, at, size);
    has_gap = !stays;
  }
  return kept;
}

std::string readable_name_for(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return file_name_for(text);
  const std::string name = letters_and_digits(text, "_");
  return name == text && name == folded(text) ? name : name + "~" + digest_of(text).substr(8);
}

std::string some_of(const std::vector<std::string>& items, std::size_t most) {
  std::string list;
  for (std::size_t i = 0; i < std::min(most, items.size()); ++i) list += (i == 0 ? "" : ", ") + items[i];
  return items.size() > most ? fmt::format("{} and {} more", list, items.size() - most) : list;
}

}  // namespace pmpp::classroom
