/// @file
/// Tells from the names in a download which platform made it, and whose each file is.
#pragma once

#include <set>

#include "classroom/intake/download.h"
#include "classroom/times.h"

namespace pmpp::classroom {

enum class Platform : std::uint8_t { Plain = 0, Canvas = 1, Moodle = 2, Blackboard = 3 };  // stored by number

std::string_view name_of(Platform platform);

/// Whose id a download's names hold.
enum class Owner : std::uint8_t { Person = 0, Group = 1, Anonymous = 2 };  // stored by number

struct Student {
  std::string id;  ///< what the gradebook knows them by: a user id, a participant id, a username or a folder
  std::string name;
  std::vector<Entry> files{};  ///< under the names that the student gave them
  bool flagged_late = false;
  std::optional<Time> handed_in{};
  Platform platform = Platform::Plain;  ///< of the download that their work came in, if one did
  Owner owner = Owner::Person;
  std::vector<Entry> earlier_attempts{};  ///< their files

  std::set<std::string> answered{};       ///< the exercises that their files are for
  std::set<std::string> once_answered{};  ///< by work that these files replaced
  std::optional<int> days_late{};         ///< if that is all that is known of the time

  std::optional<Time> own_deadline{};  ///< as the export gives it
  bool has_unread_deadline = false;    ///< the export gives one, in words that could not be read
  /// Why work that is missing must not count as 0, in words that name no other student.
  std::string benefit_of_doubt{};

  std::set<std::string> attachments{};  ///< Canvas's, each as `<attachment id>_<file>`
  std::string group{};                  ///< whose work these files are, if they are not the student's alone
  bool shares_comments = false;         ///< Canvas passes on to the whole group what is attached to its work
  std::string section{};
};

struct Roster {
  Platform platform = Platform::Plain;
  std::vector<Student> students;
  std::vector<std::string> strays{};  ///< files that belong to nobody
};

/// Whether Moodle's names are those of groups. Only its worksheet can tell for sure.
bool seem_to_be_groups(const std::vector<Student>& students);

/// Of several attempts, the last counts. `from_archive` allows for one folder around a plain class.
Roster make_roster(std::vector<Entry> entries, bool from_archive);

}  // namespace pmpp::classroom
