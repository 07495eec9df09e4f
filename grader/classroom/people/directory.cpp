#include "classroom/people/directory.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "classroom/words.h"

namespace pmpp::classroom {
namespace {

std::string words_in_order(const std::string& name) {
  std::vector<std::string> words = words_of(name);
  std::ranges::sort(words);
  return some_of(words, words.size());
}

}  // namespace

Directory::Directory(const Roster& roster, const ExportedGradebook* gradebook, const Enrolment& enrolment)
    : gradebook_(gradebook) {
  for (const Student& student : roster.students) {
    by_id_[folded(student.id)].insert(student.id);
    by_name_[folded(student.name)].insert(student.id);
    by_words_[words_in_order(student.name)].insert(student.id);
  }
  by_name_.erase("");
  by_words_.erase("");
  for (const auto& [id, row] : enrolment.rows) by_row_[row] = id;
}

std::set<std::string> Directory::named(const std::string& name) const {
  if (const auto exact = by_name_.find(folded(name)); exact != by_name_.end()) return exact->second;
  const auto found = by_words_.find(words_in_order(name));
  return found != by_words_.end() ? found->second : std::set<std::string>();
}

std::set<std::string> Directory::fitting(const std::string& text) const {
  if (const auto found = by_id_.find(folded(text)); found != by_id_.end()) {
    // Two anonymous ids may differ only in case.
    return found->second.contains(text) ? std::set{text} : found->second;
  }
  std::set<std::string> ids;
  for (const std::size_t row : gradebook_ != nullptr ? gradebook_->rows_known_as(text) : std::set<std::size_t>()) {
    if (by_row_.contains(row)) ids.insert(by_row_.at(row));
  }
  return ids.empty() ? named(text) : ids;
}

std::string Directory::id_of(const std::string& text, const std::string& place) const {
  const std::set<std::string> ids = trim(text).empty() ? std::set<std::string>() : fitting(text);
  if (ids.size() > 1)
    throw SetupError(fmt::format("{}: {} students are called {}. Use an id", place, ids.size(), text));
  return ids.empty() ? "" : *ids.begin();
}

}  // namespace pmpp::classroom
