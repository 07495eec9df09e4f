/// @file
/// What a person gives a student by hand, and the columns in which they write it.
#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace pmpp::classroom {

inline constexpr const char* HAND_MARKS_FILE = "hand-marks.csv";

/// The file's own. Each criterion has one more.
inline constexpr std::array HAND_COLUMNS = {"ID", "Name", "Group", "Adjustment", "Reason", "Excused", "Comment"};

struct Adjustment {
  double points = 0;  ///< less than 0 if they are taken
  std::string reason;

  bool operator==(const Adjustment&) const = default;
};

struct HandMarks {
  std::map<std::string, double> criteria{};  ///< by name, those that have been marked
  std::vector<Adjustment> adjustments{};
  bool is_excused = false;
  std::set<std::string> excused_from{};  ///< exercises
  std::vector<std::string> comments{};

  bool operator==(const HandMarks&) const = default;
};

}  // namespace pmpp::classroom
