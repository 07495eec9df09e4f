/// @file
/// The marks as each run left them. A run that changes anything adds a version, and none is ever removed.
#pragma once

#include "classroom/marks.h"

namespace pmpp::classroom {

struct Version {
  Changes changes;  ///< from the version before
  double total = 0;
  std::vector<StudentMark> students{};  ///< with no records
  /// False if it was read from a results.json, which is enough to compare with, and not to carry marks over.
  bool is_whole = true;
};

/// If `out` has marks from before it kept versions, those of its results.json become the first.
std::optional<Version> last_version(const fs::path& out);

/// Adds a version unless `marks` are those of the `last`, and sets their `changes`. It keeps the gradebook too.
void note_version(const fs::path& out, const std::optional<Version>& last, ClassMarks& marks,
                  const std::string& reason);

/// Of every version that changed a mark, oldest first.
std::vector<Changes> all_changes(const fs::path& out);

}  // namespace pmpp::classroom
