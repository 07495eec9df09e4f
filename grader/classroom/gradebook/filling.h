/// @file
/// Puts marks into an export, around what a person has entered there.
#pragma once

#include "classroom/gradebook/enrolment.h"
#include "classroom/marks.h"

namespace pmpp::classroom {

/// The marks that runs into one folder have written, oldest first, by the id of a row. A cell that holds one of them
/// came from an upload, and was not entered by a person.
using WrittenMarks = std::map<std::string, std::vector<std::string>>;

/// What stands in the cell of someone who is excused, where that can be imported.
inline constexpr const char* EXCUSE = "EX";
inline bool takes_excuses(Platform platform) { return platform == Platform::Canvas || platform == Platform::Plain; }

/// The student has a mark, or is excused.
void note_written(std::vector<std::string>& written, const StudentMark& student);

/// Gives the export's bytes. What a person entered stays, and becomes that student's mark or excuse in `marks`, unless
/// the rubric sets their mark. A cell with no new mark is left alone.
std::string fill_gradebook(ExportedGradebook gradebook, const Enrolment& enrolment, ClassMarks& marks,
                           WrittenMarks& written);

}  // namespace pmpp::classroom
