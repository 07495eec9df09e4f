/// @file
/// Autograders for platforms that run one submission at a time in a container. A bundle holds this very grader, the
/// rubric and its exercises, and no solution.
#pragma once

#include "classroom/work/executors.h"

namespace pmpp::classroom {

enum class Autograder : std::uint8_t { Gradescope, PrairieLearn };

struct BundleOptions {
  Autograder platform = Autograder::Gradescope;
  fs::path out{};  ///< a zip for Gradescope, and a folder for PrairieLearn
  fs::path rubric{};
  std::vector<std::string> exercises{};  ///< if the rubric names none
  std::string image = "pmpp-grader";     ///< the name under which PrairieLearn's image will be published
  bool for_students = false;             ///< they will be able to read it, so it gets no hidden case
};

/// Beside a bundle's rubric, since it has no solution to predict a time for.
inline constexpr const char* YARDSTICKS_FILE = "yardsticks.json";

/// Gives what the instructor should know of it.
std::vector<std::string> write_bundle(const BundleOptions& options, const Catalog& catalog);

/// What a bundle runs: grades the one submission under `root`, which is /autograder or /grade, and writes the
/// platform's results there after each exercise.
void autograde(Autograder platform, const fs::path& root, const fs::path& rubric, const Catalog& catalog,
               const Executor& executor);

}  // namespace pmpp::classroom
