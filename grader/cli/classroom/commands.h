/// @file
/// The instructor's commands, as plain data and the functions that carry them out.
#pragma once

#include "classroom/bundle/bundle.h"
#include "classroom/grade.h"

namespace pmpp::cli {

struct GradeArguments {
  classroom::GradeOptions options;
  std::optional<int> jobs;
  std::string isolation = "auto";
  bool slurm = false;
  std::vector<std::string> sbatch_options;
};

int grade_command(GradeArguments arguments);
int bundle_command(classroom::BundleOptions options);

}  // namespace pmpp::cli
