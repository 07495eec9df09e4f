/// @file
/// Gives each member of a group the work that was handed in for it.
#pragma once

#include "classroom/assignment.h"

namespace pmpp::classroom {

/// Whether a download's name is that of a group in the list. Canvas's keep the id of a person, and a folder that
/// could be a person's is taken to be.
bool is_listed_group(const Student& student, const Assignment& assignment);

/// Groups are those of the assignment's list, and those that the export names and that have work under their name.
/// That work is no student of its own afterwards. Call this once the class is enrolled. Throws SetupError.
void share_group_work(Assignment& assignment);

}  // namespace pmpp::classroom
