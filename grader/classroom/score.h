/// @file
/// The arithmetic of a rubric.
#pragma once

#include "classroom/intake/platforms.h"
#include "classroom/rubric.h"
#include "classroom/work/journal.h"

namespace pmpp::classroom {

struct Score {
  std::optional<double> share;  ///< of the exercise, from 0 to 1. Absent if a person must decide.
  std::string reason;           ///< in words that a student can read
};

inline constexpr const char* SET_BY_THE_INSTRUCTOR = "set by the instructor";

/// Whether a file gets the points for correctness, and so can earn the others.
bool earns_a_pass(const Record& record, const Scheme& scheme);

/// Whether a file has failed in such a way that its output is worth weighing.
bool may_be_a_near_miss(const Record& record, const Scheme& scheme);
Score score_near_miss(const Record& record, const Scheme& scheme, const Closeness& starter, const Closeness& file);

/// `timing` is the record of the task that timed the file. It is needed only for points for speed.
Score score_record(const Record& record, const Scheme& scheme, const Record& timing = {});

/// The class's, `due`, or a later one that the rubric or the export gives this student.
std::optional<Time> deadline_of(const Student& student, const StudentRule& rule, const std::optional<Time>& due);

/// The days that have begun since the deadline. A platform's flag, which gives no time, counts as one.
int days_late(const Student& student, const StudentRule& rule, const LatePolicy& late);

}  // namespace pmpp::classroom
