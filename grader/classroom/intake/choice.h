/// @file
/// Decides which of a student's files answers which exercise.
#pragma once

#include <map>

#include "classroom/intake/platforms.h"
#include "judge/catalog/catalog.h"
#include "judge/result.h"

namespace pmpp::classroom {

struct Choice {
  const Entry* file = nullptr;  ///< null if there is none to grade
  std::string doubt{};          ///< why a person must choose. With neither this nor a file, the work is missing.
  std::string remark{};         ///< what was assumed, for a person to confirm
  bool has_starter = false;     ///< the work is missing, and its starter is there untouched
};

/// Decoded. "" for a private exercise that has none.
std::string starter_text(const NamedExercise& exercise);

/// The exercises that these files are for, going by their names or else by the starter's first line. An untouched
/// starter answers none.
std::set<std::string> exercises_answered(const std::vector<Entry>& files, const Catalog& catalog);

/// `named` is the file that the rubric names for this student, if any. If this is the `only` exercise of the
/// assignment, a file needs no telling name.
Choice choose_file(const Student& student, const NamedExercise& exercise, const Catalog& catalog, bool only,
                   const std::string& named = "");

/// The file and those of the student's own headers that it includes, by their paths.
SourceTexts texts_for(const Entry& file, const Student& student);

}  // namespace pmpp::classroom
