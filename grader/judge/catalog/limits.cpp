#include "judge/catalog/limits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "base/errors.h"
#include "base/text.h"
#include "judge/catalog/case_name.h"
#include "judge/catalog/unsolved_trial.h"

namespace pmpp {
namespace {

std::string key_of(const std::string& part) { return part.substr(0, part.find('=')); }

std::vector<std::string> sorted_parts(const std::string& name) {
  std::vector<std::string> parts = split(name, ',');
  std::ranges::sort(parts);
  return parts;
}

std::string with_separators(Index number) {
  std::string digits = std::to_string(number);
  for (auto at = std::ssize(digits) - 3; at > (number < 0 ? 1 : 0); at -= 3) digits.insert(at, ",");
  return digits;
}

/// The sizes and the bare words of all its cases, each in the order in which they first come.
struct Vocabulary {
  std::vector<std::string> sizes;
  std::vector<std::string> words;

  explicit Vocabulary(const NamedExercise& exercise) {
    for (const std::string& name : exercise.all_cases()) {
      for (const std::string& part : split(name, ',')) {
        std::vector<std::string>& known = contains(part, "=") ? sizes : words;
        if (std::ranges::count(known, key_of(part)) == 0) known.push_back(key_of(part));
      }
    }
  }
};

class ChosenCase {
 public:
  ChosenCase(const NamedExercise& exercise, const std::string& typed)
      : exercise_(exercise), typed_(typed), known_(exercise) {
    for (const std::string& part : split(typed, ',')) read(part);
  }

  std::string name() const {
    std::vector<std::string> parts;
    for (const std::string& key : known_.sizes) {
      const auto has_it = [&](const std::string& name) { return contains("," + name, "," + key + "="); };
      if (sizes_.contains(key)) {
        parts.push_back(fmt::format("{}={}", key, sizes_.at(key)));
      } else if (std::ranges::all_of(exercise_.all_cases(), has_it)) {
        refuse("it gives no " + key + example());
      }
    }
    std::ranges::copy_if(known_.words, std::back_inserter(parts),
                         [&](const std::string& word) { return case_has(typed_, word); });
    for (const Limit& limit : exercise_.limits) hold_to(limit);
    const std::string name = fmt::format("{}", fmt::join(parts, ","));
    const std::string rule = exercise_.broken_rule != nullptr ? exercise_.broken_rule(UnsolvedTrial(name)) : "";
    if (!rule.empty()) refuse("the task says that " + rule);
    return name;
  }

 private:
  [[noreturn]] void refuse(const std::string& why) const {
    throw SetupError(fmt::format("{} has no case {}: {}", exercise_.name, clipped(typed_, 100), why));
  }

  std::string example() const { return ". One of its cases is " + exercise_.cases.required.back(); }

  void read(const std::string& part) {
    const std::string key = key_of(part);
    if (std::ranges::count(contains(part, "=") ? known_.sizes : known_.words, key) == 0) {
      refuse(fmt::format("it takes the sizes {}{}{}{}", fmt::join(known_.sizes, ", "),
                         known_.words.empty() ? "" : ", and the words ", fmt::join(known_.words, ", "), example()));
    }
    if (key == part) return;
    if (sizes_.contains(key)) refuse("it gives " + key + " twice");
    const char* last = part.data() + part.size();
    const auto [end, error] = std::from_chars(part.data() + key.size() + 1, last, sizes_[key]);
    if (end != last || error == std::errc::invalid_argument) refuse(key + " must be a whole number, in digits");
    if (error != std::errc()) sizes_[key] = INT64_MAX;
  }

  void hold_to(const Limit& limit) const {
    double value = 1;
    for (const std::string& factor : split(limit.of, '*')) {
      if (!sizes_.contains(factor)) return;
      value *= static_cast<double>(sizes_.at(factor));
    }
    const std::string of = replace_all(limit.of, "*", " × ");
    if (value < static_cast<double>(limit.least)) refuse(of + " is at least " + with_separators(limit.least));
    if (value > static_cast<double>(limit.most)) refuse(of + " is at most " + with_separators(limit.most));
    if (static_cast<Index>(value) % limit.multiple_of != 0)
      refuse(of + " is a multiple of " + with_separators(limit.multiple_of));
  }

  const NamedExercise& exercise_;
  std::string typed_;
  Vocabulary known_;
  std::map<std::string, Index> sizes_;
};

}  // namespace

std::string case_named(const NamedExercise& exercise, const std::string& typed) {
  const std::vector<std::string> listed = exercise.all_cases();
  const auto same = std::ranges::find(listed, sorted_parts(typed), sorted_parts);
  if (same != listed.end()) return *same;
  if (!exercise.limits.empty()) return ChosenCase(exercise, typed).name();
  throw SetupError(fmt::format("{} has no case called {}, and states no limits for other sizes. Its cases are:\n  {}",
                               exercise.name, clipped(typed, 100), fmt::join(listed, "\n  ")));
}

void refuse_as_too_large(const std::string& name) {
  throw SetupError(fmt::format(
      "the case {} is too large for the emulator, and needs a GPU. The emulator takes up to {} MiB of arrays, and "
      "stops once a case has used up its instructions.",
      name, MOST_BYTES_OF_A_CHOSEN_CASE >> 20));
}

}  // namespace pmpp
