/// @file
/// The instructor's commands, as plain data and the functions that carry them out.
#pragma once

#include "classroom/bundle/bundle.h"
#include "classroom/placement.h"

namespace pmpp::cli {

struct GradeArguments {
  classroom::GradeOptions options;
  classroom::Placement placement;
  bool is_dry_run = false;
};

/// With no submissions, it is a regrade.
int grade_command(const GradeArguments& arguments);
int bundle_command(classroom::BundleOptions options);
int course_command(const fs::path& folder);
int handout_command(const fs::path& course, const fs::path& out);

}  // namespace pmpp::cli
