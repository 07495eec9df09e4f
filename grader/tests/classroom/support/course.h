/// @file
/// A made-up course in a temporary folder.
#pragma once

#include "base/errors.h"
#include "classroom/grade.h"
#include "tests/support/harness.h"

namespace pmpp::test {

/// Contents, by path.
using FileTree = std::map<std::string, std::string>;

void write_tree(const fs::path& folder, const FileTree& files);
/// The bytes of a zip or a tar. Names are stored just as they are given, whatever they hold.
std::string zip_bytes(const FileTree& files);
std::string tar_bytes(const FileTree& files);
FileTree files_in_zip(const fs::path& zip);
/// `utf8` must lie below U+0800.
std::string utf16_bytes(const std::string& utf8, bool big_endian = false);

/// The message of the SetupError that this throws, or "nothing was thrown".
std::string setup_error_of(const std::function<void()>& action);

/// `wish` is as for `find_isolation`.
bool isolation_works(const std::string& wish);

/// Stands in for the judge: a file passes and meets its goals, unless it holds one of the words RACE, SLOW, LIBRARY,
/// WGMMA, UNSUPPORTED or BREAKS_THE_GRADER. Its report is its own text. When it is timed, "TAKES 50" gives it 50 µs
/// against the tuned solution's 100, and REPLAYS, NEVER_ENDS and NO_YARDSTICK are ways to get no time. When it is
/// weighed, "RIGHT 0.5" says how much of its output is right.
void judge_by_words(const classroom::Journal& journal, const classroom::TaskNames& names,
                    const classroom::TasksEnded& ended);

struct Course {
  /// The submissions are a zip of these.
  explicit Course(const FileTree& files);

  TemporaryFolder folder;
  classroom::GradeOptions options;
  classroom::TaskNames checked;  ///< or timed, in the last stage of the last `grade` that had work

  /// Replaces the submissions with a zip of this name.
  void set_download(const FileTree& files, const std::string& name = "download.zip");
  void set_rubric(const std::string& text);
  void set_gradebook(const std::string& bytes);
  void set_groups(const std::string& bytes);
  void set_hand_marks(const std::string& bytes) const;
  /// As `grade`, with no download and no other file named. Gives the marks, or the message with which it refuses.
  std::string regrade(const classroom::Scope& scope = {});
  /// With `judge_by_words`. Gives each id with its mark, as in "17=50 18=".
  std::string grade();
  /// The message with which `grade` refuses.
  std::string refusal() {
    return setup_error_of([this] { grade(); });
  }
  /// The last cell of each row of the gradebook after `skipped` rows, as in "50,,EX".
  std::string last_cells(std::size_t skipped = 1) const;
  std::string output(const std::string& name) const { return read_file(options.out / name); }
};

/// A column out of 20 with these cells, for "Student, A" with the id 101 and the login s101, and so on.
std::string canvas_export(const std::vector<std::string>& cells, const std::string& heading = "Lab 1 (501)");

/// A right answer to vectoradd, whose kernels are no published solution's.
std::string right_vectoradd();

}  // namespace pmpp::test
