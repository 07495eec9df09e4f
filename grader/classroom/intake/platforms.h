/// @file
/// Tells from the names in a download which platform made it, and whose each file is.
#pragma once

#include "classroom/intake/download.h"
#include "classroom/times.h"

namespace pmpp::classroom {

enum class Platform : std::uint8_t { Plain, Canvas, Moodle, Blackboard };

std::string_view name_of(Platform platform);

struct Student {
  std::string id;  ///< what the gradebook knows them by: a user id, a participant id, a username or a folder
  std::string name;
  std::vector<Entry> files{};  ///< under the names that the student gave them
  bool flagged_late = false;
  std::optional<Time> handed_in{};
};

struct Roster {
  Platform platform = Platform::Plain;
  std::vector<Student> students;
  std::vector<std::string> strays{};  ///< files that belong to nobody
};

/// Of several attempts, the last counts. `from_archive` allows for one folder around a plain class.
Roster make_roster(std::vector<Entry> entries, bool from_archive);

}  // namespace pmpp::classroom
