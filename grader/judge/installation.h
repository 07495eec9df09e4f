/// @file
/// Where the grader's own files are. A build tree and an installation have the same layout.
#pragma once

#include "exercises/support/catalog.h"
#include "judge/system/files.h"

namespace pmpp {

/// `lib/pmpp` beside the running program's `bin`: the runner, the stand-in runtime and the exercises.
const fs::path& library_folder();
/// The `pmpp` that belongs to this program.
fs::path pmpp_program();
/// The folder that holds chapters/ and starter/.
const fs::path& workbook_folder();
/// Where builds are kept: PMPP_CACHE, or else `pmpp` in the user's cache folder. Empty if there is neither.
fs::path cache_folder();
/// How the user starts this program: `./pmpp` through a launcher, and otherwise `pmpp`.
std::string program_name();

/// Hears the name of a private exercise that is about to be compiled.
using OnCompile = std::function<void(const std::string&)>;

/// The workbook's exercises, and the private ones of the folders that PMPP_EXERCISES names.
Catalog load_catalog(const OnCompile& on_compile = {});

/// The starter as it was published, whatever a learner has since done to starter/. Throws SetupError if there is none.
std::string pristine_starter(const NamedExercise& exercise);

}  // namespace pmpp
