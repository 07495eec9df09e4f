/// @file
/// Finds a student by whatever a person would call them.
#pragma once

#include "classroom/gradebook/enrolment.h"

namespace pmpp::classroom {

class Directory {
 public:
  /// `gradebook` may be null.
  Directory(const Roster& roster, const ExportedGradebook* gradebook, const Enrolment& enrolment);

  /// The id of the student who has this id, login, address or name, in any case and order of its words. "" if nobody
  /// has. Throws a SetupError that starts with `place` if several have.
  std::string id_of(const std::string& text, const std::string& place) const;
  /// The ids of all who have this name.
  std::set<std::string> named(const std::string& name) const;

 private:
  using Ids = std::map<std::string, std::set<std::string>>;

  std::set<std::string> fitting(const std::string& text) const;

  const ExportedGradebook* gradebook_;
  Ids by_id_;    ///< folded
  Ids by_name_;  ///< folded
  Ids by_words_;
  std::map<std::size_t, std::string> by_row_;
};

}  // namespace pmpp::classroom
