/// @file
/// How an instructor wants results turned into marks. docs/rubric.md describes the file.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "base/files.h"
#include "classroom/times.h"
#include "judge/catalog/catalog.h"

namespace pmpp::classroom {

inline constexpr int RUBRIC_FORMAT = 1;
inline constexpr double USUAL_TOTAL = 100;

/// What a predicted time is set against, in microseconds.
struct Yardstick {
  double reference = 0;  ///< the reference solution's, by the same model
  double least = 0;      ///< what the hardware allows, or 0
};

/// How one exercise is marked. Its points count only in proportion to one another.
struct Scheme {
  std::string exercise{};
  double weight = 1;
  double correctness = 100;
  double goals = 0;
  double speed = 0;
  /// The share of the tuned solution's speed that earns all the points for speed.
  double speed_target = 0.5;
  std::string speed_case{};   ///< the benchmark shape to time, if not the last
  std::string speed_place{};  ///< the file and line that set `speed`
  std::string speed_gpu{};    ///< the one to predict times for. With none, they are measured.
  /// Multiples of the reference's predicted time. Within the first, a file earns all the points for speed.
  std::vector<double> speed_bands{2, 4, 8};
  Yardstick yardstick{};  ///< see `settle_yardsticks`
  /// The share of the points for correctness that a failing file earns, times its share of passed cases.
  double partial_credit = 0;
  /// The same, times the share of its output that is right when its faults are overlooked.
  double near_miss = 0;
  /// Unless set, a library's kernels cost only the goal "own kernels".
  std::optional<bool> libraries{};

  double points() const { return correctness + goals + speed; }
};

struct LatePolicy {
  double penalty = 0;  ///< the share of the mark that each day costs, once it has begun
  double limit = 1;
  double grace_minutes = 0;
  std::optional<Time> due{};
  std::string place{};  ///< its file and line
};

/// What holds for one student only.
struct StudentRule {
  std::string student{};  ///< an id or a name
  std::string place{};
  double extension_days = 0;
  std::optional<Time> handed_in{};
  std::optional<double> mark{};
  bool extra_credit = false;                   ///< that mark may be above the total
  std::map<std::string, double> shares{};      ///< by exercise, in place of what its file earns
  std::map<std::string, std::string> files{};  ///< by exercise
  std::string note{};
};

/// Something that a person marks.
struct Criterion {
  std::string name;
  double points = 0;  ///< of the total
  std::string place{};
};

struct Rubric {
  std::string title = "CUDA exercises";
  std::optional<double> total{};
  Scheme usual{};
  std::vector<Scheme> exercises{};  ///< in the order of the book
  std::vector<Criterion> criteria{};
  std::optional<LatePolicy> late{};
  bool extra_credit = false;   ///< points that are added by hand may take a mark above the total
  std::string workbook_url{};  ///< where its chapters can be read in a browser
  /// Whoever is in no download gets 0, even where the download suggests that they may have handed in.
  bool zero_if_absent = false;
  std::vector<StudentRule> students{};

  std::set<std::string> exercise_names() const;
  /// What the criteria leave of the total, which must be set. Throws SetupError if that is nothing.
  double points_for_exercises() const;
  /// Adds an exercise, marked in the usual way.
  void add(const std::string& exercise) { exercises.emplace_back(usual).exercise = exercise; }
};

/// A mistake throws a SetupError that starts with `name` and its line.
Rubric parse_rubric(const std::string& text, const std::string& name, const Catalog& catalog);
/// What is wrong with a mark that is above the total and is not said to be meant. "" for any other.
std::string excess_of(const StudentRule& rule, double total);
/// An empty path gives the rubric with every default.
Rubric read_rubric(const fs::path& file, const Catalog& catalog);

}  // namespace pmpp::classroom
