/// @file
/// Collects the files that are compared for one exercise.
#pragma once

#include "classroom/marks.h"

namespace pmpp::classroom {

struct Specimen {
  std::string owner;               ///< in words
  std::string text;                ///< with that of its own headers
  fs::path ptx{};                  ///< it need not exist
  std::vector<std::string> ids{};  ///< of the students who handed it in. Other work has none.
};

using Specimens = std::map<std::string, std::vector<Specimen>>;  ///< by exercise

/// A group's file is there once.
Specimens handed_in_specimens(const ClassMarks& marks, const Journal& journal);
void add_published_specimens(const NamedExercise& exercise, const Journal& journal, std::vector<Specimen>& specimens);
/// `past` is a folder of marks, or any download. Only exercises that are in `specimens` are added to. Throws
/// SetupError.
void add_past_specimens(const fs::path& past, const Catalog& catalog, Specimens& specimens);

/// What everyone was given: the starter, and the code in the lesson and the task.
std::vector<std::string> given_code(const NamedExercise& exercise);

}  // namespace pmpp::classroom
