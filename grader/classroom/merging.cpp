#include "classroom/merging.h"

#include <fmt/format.h>

#include <algorithm>

#include "classroom/words.h"

namespace pmpp::classroom {
namespace {

/// A folder or a file that is given again may have been changed back on purpose. Another one is merely out of date.
bool is_older(const HandIn& given, const HandIn& known) {
  if (given.student.files.empty() && !known.student.files.empty()) return true;
  if (given.student.handed_in && given.student.handed_in < known.student.handed_in) return true;
  return given.source != known.source && known.superseded.contains(given.digest);
}

HandIn replacing(HandIn given, const HandIn& known) {
  given.superseded = known.superseded;
  given.superseded.insert(known.digest);
  given.superseded.erase(given.digest);
  given.student.once_answered.insert(known.student.once_answered.begin(), known.student.once_answered.end());
  for (const std::string& exercise : known.student.answered) {
    if (!given.student.answered.contains(exercise)) given.student.once_answered.insert(exercise);
  }
  // Work that came by hand, in a folder, stays under the platform's name for its owner.
  if (given.student.platform == Platform::Plain && known.student.platform != Platform::Plain) {
    given.student.id = known.student.id;
    given.student.name = known.student.name;
    given.student.platform = known.student.platform;
    given.student.attachments = known.student.attachments;
  }
  return given;
}

class Merger {
 public:
  Merger(std::vector<HandIn> earlier, const ExportedGradebook* gradebook)
      : earlier_(std::move(earlier)), is_matched_(earlier_.size()), gradebook_(gradebook) {
    for (std::size_t i = 0; i < earlier_.size(); ++i) {
      by_id_[earlier_[i].student.id] = i;
      if (const auto row = row_of(earlier_[i])) by_row_[*row] = i;
    }
  }

  Merged merge(std::vector<HandIn> download) {
    const std::string source = download.front().source;
    // An id is the surer sign, and so goes first.
    std::ranges::stable_partition(download, [&](const HandIn& one) { return by_id_.contains(one.student.id); });
    for (HandIn& given : download) add(std::move(given));
    std::vector<std::string> recalled;
    for (std::size_t i = 0; i < earlier_.size(); ++i) {
      if (is_matched_[i] || is_withdrawn(earlier_[i], source)) continue;
      recalled.push_back(earlier_[i].student.name);
      merged_.hand_ins.push_back(std::move(earlier_[i]));
    }
    merged_.recalled = recalled.size();
    remark("Not in this download, and so graded on the work of an earlier one", recalled);
    remark("Graded on newer work from another download, and not on what this one holds", outdated_);
    remark("Graded on this download, in place of other work from an earlier one", replaced_);
    return std::move(merged_);
  }

 private:
  std::optional<std::size_t> row_of(const HandIn& one) const {
    return gradebook_ != nullptr ? gradebook_->row_of(one.student) : std::nullopt;
  }

  const HandIn* match(const HandIn& given) {
    const auto by_id = by_id_.find(given.student.id);
    const auto row = row_of(given);
    if (by_id == by_id_.end() && !(row && by_row_.contains(*row))) return nullptr;
    const std::size_t i = by_id != by_id_.end() ? by_id->second : by_row_[*row];
    if (is_matched_[i]) return nullptr;
    is_matched_[i] = true;
    return &earlier_[i];
  }

  void add(HandIn given) {
    const HandIn* known = match(given);
    if (known == nullptr) {
      ++merged_.changed;
      newcomers_.insert(given.digest);
      return merged_.hand_ins.push_back(std::move(given));
    }
    has_the_same_source_ |= given.source == known->source;
    if (given.digest != known->digest && is_older(given, *known)) {
      outdated_.push_back(known->student.name);
      return merged_.hand_ins.push_back(*known);
    }
    if (given.digest != known->digest) ++merged_.changed;
    if (given.digest != known->digest && !known->digest.empty()) {
      ++merged_.replaced;
      replaced_.push_back(known->student.name);
    }
    merged_.hand_ins.push_back(replacing(std::move(given), *known));
  }

  /// Work that has a row is never dropped, since its owner would get 0.
  bool is_withdrawn(const HandIn& one, const std::string& source) const {
    const bool is_renamed = newcomers_.contains(one.digest);
    if (one.student.owner == Owner::Anonymous) return is_renamed;
    if (one.student.platform != Platform::Plain || row_of(one)) return false;
    return (one.source == source && has_the_same_source_) ||
           (is_renamed && (gradebook_ != nullptr || one.source == source));
  }

  void remark(const char* what, const std::vector<std::string>& names) {
    if (!names.empty()) merged_.remarks.push_back(fmt::format("{}: {}.", what, some_of(names)));
  }

  std::vector<HandIn> earlier_;
  std::vector<bool> is_matched_;
  const ExportedGradebook* gradebook_;
  std::map<std::string, std::size_t> by_id_;
  std::map<std::size_t, std::size_t> by_row_;
  std::set<std::string> newcomers_;  ///< their digests
  bool has_the_same_source_ = false;
  std::vector<std::string> outdated_;
  std::vector<std::string> replaced_;
  Merged merged_;
};

}  // namespace

Merged merge_hand_ins(std::vector<HandIn> earlier, std::vector<HandIn> download, const ExportedGradebook* gradebook) {
  return Merger(std::move(earlier), gradebook).merge(std::move(download));
}

}  // namespace pmpp::classroom
