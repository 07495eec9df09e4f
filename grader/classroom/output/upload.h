/// @file
/// Everyone's feedback in one archive, laid out as Canvas's "Re-Upload Submissions" or Moodle's "Upload multiple
/// feedback files in a zip" takes it.
#pragma once

#include "classroom/assignment.h"

namespace pmpp::classroom {

/// Other platforms take none. Whoever it cannot reach is named in the remarks.
void write_feedback_zip(const fs::path& zip, const Assignment& assignment, ClassMarks& marks, const Journal& journal);

}  // namespace pmpp::classroom
