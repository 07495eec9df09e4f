/// @file
/// Reads who is in which group: Canvas's export of a group set, or a list that a person has typed.
#pragma once

#include <string>
#include <vector>

#include "base/files.h"

namespace pmpp::classroom {

struct ListedMember {
  std::string group;
  std::string place;                ///< the file and its row
  std::vector<std::string> keys{};  ///< all that they are called, the surest first
  std::string canvas_id{};
  std::string name{};
  std::string section{};

  // The group's name, as it is compared.
  std::string folded_group{};
  std::string group_letters{};
};

/// Either a row for each student, or a row for each group with columns such as "Member 1". Whoever has no group is left
/// out. Throws SetupError.
std::vector<ListedMember> read_group_list(const fs::path& file);

}  // namespace pmpp::classroom
