/// @file
/// Writes the output folder.
#pragma once

#include "classroom/assignment.h"

namespace pmpp::classroom {

/// This comes first, since what a person has entered in the export changes `marks`.
void write_gradebook(const fs::path& out, Assignment& assignment, ClassMarks& marks);
void write_reports(const fs::path& out, Assignment& assignment, ClassMarks& marks, const Journal& journal,
                   const Catalog& catalog);

}  // namespace pmpp::classroom
