/// @file
/// Ways through the workbook other than by the chapters' numbers. docs/paths.md defines them: after a comment such as
/// `<!-- path: book -->` comes a table, whose links to tasks give the order.
#pragma once

#include "course/workspace.h"

namespace pmpp {

struct ReadingPath {
  std::string name;
  std::vector<std::string> exercises{};
};

/// The usual order, which names no exercise.
inline constexpr const char* BY_CHAPTER = "chapters";

/// A row of the table of the path "course". It is a path of its own too.
struct Week {
  int number = 0;
  std::vector<std::pair<std::string, std::string>> lessons{};  ///< each one's title and chapter
  std::vector<std::string> exercises{};
  std::string hours{};

  std::string path_name() const { return "week-" + std::to_string(number); }
};

std::vector<Week> course_weeks();

std::vector<ReadingPath> paths_in(const std::string& page);
/// Throws a SetupError that lists the names.
ReadingPath path_named(const std::string& name);

/// The path that `choose_path` stored. If there is none, or it cannot be used, it is BY_CHAPTER, and `problem` says
/// why.
ReadingPath path_of(const Workspace& workspace, std::string& problem);
void choose_path(const Workspace& workspace, const ReadingPath& path);

/// Puts the path's exercises first, and gives their number. Private exercises are set work, so every path has them:
/// each comes after the last exercise of its chapter, or else at the end.
std::size_t follow_path(Catalog& catalog, const ReadingPath& path);

}  // namespace pmpp
