/// @file
/// A regrade of only some students or exercises, in which all else keeps the marks that it has.
#pragma once

#include "classroom/assignment.h"
#include "classroom/history/versions.h"

namespace pmpp::classroom {

/// An empty list means all.
struct Scope {
  std::vector<std::string> students{};  ///< or groups, by anything that they are called
  std::vector<std::string> exercises{};
};

class Regrade {
 public:
  /// Throws SetupError if the scope names what the assignment lacks, or if `last` cannot supply the rest.
  Regrade(const Scope& scope, const Assignment& assignment, const std::optional<Version>& last, const Catalog& catalog);

  /// As `plan_marks`, for what is within the scope. A student's group comes with them, since they have one file.
  StudentMark plan(const Student& student, const StudentRule& rule, const HandMarks& hand, Planning& planning) const;

 private:
  std::set<std::string> students_;
  std::set<std::string> exercises_;
  std::map<std::string, const StudentMark*> earlier_;
};

/// Says how many results of a regrade's are from another definition of their exercise, or "".
std::string remark_on_frozen(const ClassMarks& marks, const Catalog& catalog);

}  // namespace pmpp::classroom
