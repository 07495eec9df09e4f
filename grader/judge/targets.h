/// @file
/// Works out which files the user means, and which exercise each belongs to.
#pragma once

#include "exercises/support/catalog.h"
#include "judge/system/files.h"

namespace pmpp {

struct Target {
  fs::path file;
  const NamedExercise* exercise = nullptr;
};

/// Throws a SetupError that suggests the nearest name.
const NamedExercise& exercise_named(const Catalog& catalog, const std::string& name);

/// `word` is a file, a folder of them, or an exercise, whose file is in `workspace`. A file belongs to the exercise
/// that its name starts with, up to the first dot, unless `chosen` says otherwise. Throws SetupError if that leads
/// nowhere.
std::vector<Target> find_targets(const Catalog& catalog, const std::string& word, const NamedExercise* chosen,
                                 const fs::path& workspace);

}  // namespace pmpp
