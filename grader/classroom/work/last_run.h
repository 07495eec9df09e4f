/// @file
/// What the runs into one folder were given, and what they wrote.
#pragma once

#include "classroom/gradebook/filling.h"

namespace pmpp::classroom {

struct LastRun {
  fs::path rubric{};
  fs::path gradebook{};
  std::string heading{};  ///< of the export's column
  std::set<std::string> exercises{};
  WrittenMarks written{};
  std::string gradebook_digest{};  ///< of the gradebook.csv that was written
  std::set<std::string> pages{};   ///< of feedback
  fs::path groups{};
  std::vector<std::string> past{};  ///< the paths of earlier years' work

  // Of the last download, for a run that has none.
  std::optional<std::chrono::system_clock::time_point> downloaded{};
  std::vector<std::string> strays{};
};

/// Nothing if `state` has none.
std::optional<LastRun> load_last_run(const fs::path& state);
void store_last_run(const fs::path& state, const LastRun& run);

}  // namespace pmpp::classroom
