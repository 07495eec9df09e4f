/// @file
/// Says whom each of a rubric's entries for one student or one group is for.
#pragma once

#include "classroom/assignment.h"

namespace pmpp::classroom {

/// Fills in the assignment's rules. A member's own entry goes before their group's, but a file that is named for one
/// member is graded for all. Throws SetupError for an entry that fits nobody, or several.
void assign_rules(Assignment& assignment);

}  // namespace pmpp::classroom
