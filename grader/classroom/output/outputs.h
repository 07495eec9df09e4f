/// @file
/// What `pmpp grade` writes. Whatever comes from a student stays text in each. Reports are read from the journal one
/// student at a time, so that memory does not grow with the class.
#pragma once

#include <iosfwd>

#include "classroom/marks.h"

namespace pmpp::classroom {

inline constexpr int RESULTS_FORMAT = 1;

/// For when the instructor has exported none: in the form that the download's platform imports.
std::string new_gradebook(const ClassMarks& marks);
void write_results(std::ostream& out, const ClassMarks& marks, const Journal& journal);
/// A suite for each student. What a person must decide counts as skipped.
void write_junit(std::ostream& out, const ClassMarks& marks, const Journal& journal);

/// Who will read it. A page that a whole group gets holds no mark unless all have the same one, for the same reasons.
enum class Readers : std::uint8_t { Student, Group };

/// It names no other student, and no published solution.
std::string feedback_page(const StudentMark& student, const ClassMarks& marks, const Journal& journal,
                          Readers readers = Readers::Student);
/// The same as plain text.
std::string feedback_text(const StudentMark& student, const ClassMarks& marks, const Journal& journal, Readers readers);

/// `changes` are the last that there were.
std::string class_page(const ClassMarks& marks, const Changes& changes, const Catalog& catalog);

/// Something about a student that a person should look at.
struct Notice {
  enum class Topic : std::uint8_t { Unmarked, Kept, Absent, Assumed, Hidden, SameKernels };
  Topic topic;
  std::string text;
};

std::vector<Notice> notices_of(const StudentMark& student);
/// Such as "7.5", or "" if a person must decide.
std::string points_text(const ExerciseMark& one);
std::string points_text(const CriterionMark& one);
/// With its sign.
std::string points_text(const Adjustment& one);

}  // namespace pmpp::classroom
