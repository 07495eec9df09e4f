/// @file
/// The values of the class page's tables that look across students.
#pragma once

#include "classroom/marks.h"

namespace pmpp::classroom {

/// In ascending order, without those who have none.
std::vector<double> marks_given(const std::vector<const StudentMark*>& students);
/// Their mean, median, lowest and highest, as text. Each is "" if there are none.
Json figures_of(const std::vector<double>& given);

/// Empty unless there are several.
Json sections_values(const ClassMarks& marks);
/// The commonest first, each with the lesson that explains it.
Json mistakes_values(const ClassMarks& marks, const Catalog& catalog);

}  // namespace pmpp::classroom
