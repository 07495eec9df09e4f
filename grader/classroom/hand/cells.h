/// @file
/// Reads what a person types into one cell. Each function throws a SetupError that starts with `place`.
#pragma once

#include "classroom/hand/columns.h"
#include "classroom/rubric.h"

namespace pmpp::classroom {

/// From 0 to what the criterion is worth.
double criterion_points_in(const std::string& cell, const Criterion& criterion, const std::string& place);
Adjustment adjustment_in(const std::string& cell, const std::string& reason, double total, const std::string& place);
/// A yes, a no, or the names of exercises.
void read_excuse(const std::string& cell, const Rubric& rubric, const std::string& place, HandMarks& marks);

}  // namespace pmpp::classroom
