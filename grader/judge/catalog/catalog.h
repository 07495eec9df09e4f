/// @file
/// The exercises that are installed, found at run time.
#pragma once

#include <pmpp/exercise.h>

#include <filesystem>

namespace pmpp {

struct NamedExercise : Exercise {
  std::string name;
  /// The folder that holds its chapters/, starter/ and solutions/.
  std::filesystem::path workbook;

  /// Whether it is an instructor's own, and not the workbook's.
  bool is_private() const;
  std::filesystem::path task() const { return workbook / "chapters" / chapter / (name + ".md"); }
  /// Relative to a workbook or a learner's workspace.
  std::filesystem::path starter() const { return std::filesystem::path("starter") / chapter / (name + ".cu"); }
  /// The reference, or with a `variant` such as ".tuned" another of its solutions. The file may not exist.
  std::filesystem::path solution(const std::string& variant = "") const {
    return workbook / "solutions" / chapter / (name + variant + ".cu");
  }
  /// Every case, in the order in which they are run.
  std::vector<std::string> all_cases() const;
  /// Those that a check runs on a GPU: all but the benchmark shapes that are only smaller copies of another case.
  std::vector<std::string> checked_cases() const;
};

class Catalog {
 public:
  /// Loads one module. It replaces any exercise of the same name. Throws std::runtime_error if it is not an exercise.
  void add(const std::string& name, const std::filesystem::path& module, const std::filesystem::path& workbook);
  /// Moves these to the front, in this order.
  void put_first(const std::vector<std::string>& names);

  /// In the order of the chapters, unless `put_first` has changed it.
  const std::vector<NamedExercise>& all() const { return exercises_; }
  /// Letter case does not matter. Null if there is none.
  const NamedExercise* find(const std::string& name) const;
  /// The name that is the fewest edits away, or "" if none is close.
  std::string nearest(const std::string& name) const;

 private:
  std::vector<NamedExercise> exercises_;
};

}  // namespace pmpp
