/// @file
/// Gathers everyone who has handed in, from the download and from earlier runs into the same folder.
#pragma once

#include "classroom/assignment.h"

namespace pmpp::classroom {

/// Fills in the assignment's roster and hand-ins, and its exercises if the rubric names none. Notes in its run when the
/// download was fetched, if that holds most of the class. With an empty `download`, all is as the last run had it.
void gather_students(Assignment& assignment, const fs::path& download, const fs::path& out, const Catalog& catalog);

}  // namespace pmpp::classroom
