/// @file
/// What the page asks for: the same calls that the commands make. A request names an exercise, and never a file.
#pragma once

#include "course/study.h"
#include "web/http.h"

namespace pmpp::web {

class Desk {
 public:
  /// Throws SetupError outside a workspace. `first` is the exercise to open, or "" for the first unfinished one.
  Desk(Catalog catalog, const std::string& first, Progress::Warn warn);

  const Workspace& workspace() const { return workspace_; }
  const Catalog& catalog() const { return catalog_; }

  /// For a path such as "check". It may be called from several threads. Throws SetupError for a request that is wrong.
  Response answer(const std::string& action, const Request& request) const;

 private:
  /// Each request has its own, and so sees what the terminal has done meanwhile.
  Study study() const { return {catalog_, warn_}; }

  Response list() const;
  Response open(const NamedExercise& exercise) const;
  Response save(const NamedExercise& exercise, const Request& request) const;
  Response check(const std::string& name) const;
  Response hint(const std::string& name) const;
  Response profile(const std::string& name) const;
  Response replay(const NamedExercise& exercise, const Request& request) const;

  Catalog catalog_;
  Progress::Warn warn_;
  Workspace workspace_ = require_workspace();
  std::string first_;
};

}  // namespace pmpp::web
