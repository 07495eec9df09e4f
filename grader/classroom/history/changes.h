/// @file
/// Says whose marks differ between two runs, and why.
#pragma once

#include "classroom/marks.h"

namespace pmpp::classroom {

/// In the order of `after`, and then those who have left the class.
std::vector<Change> changes_between(const std::vector<StudentMark>& before, const std::vector<StudentMark>& after);

std::string changes_csv(const std::vector<Changes>& all);

}  // namespace pmpp::classroom
