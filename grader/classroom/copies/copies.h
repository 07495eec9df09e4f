/// @file
/// Looks for files that are much like a published solution, a classmate's file or one of an earlier year. compare.py
/// does the comparing. It never changes a mark.
#pragma once

#include "classroom/marks.h"

namespace pmpp::classroom {

/// Sets the `copies` of `marks`, and writes a page for each into `out`. If it cannot, it says why in their remarks.
void find_copies(const fs::path& out, const std::vector<std::string>& past, ClassMarks& marks, const Journal& journal,
                 const Catalog& catalog);

/// Such as "92 % of the source, 80 % compiled".
std::string likeness_text(const Likeness& pair);

}  // namespace pmpp::classroom
