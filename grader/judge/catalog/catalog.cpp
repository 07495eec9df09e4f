#include "judge/catalog/catalog.h"

#include <dlfcn.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "base/installation.h"
#include "judge/catalog/case_name.h"
#include "judge/custom_goal.h"
#include "judge/goals.h"

namespace pmpp {
namespace {

std::size_t edit_distance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (std::tolower(c) != b[j - 1] ? 1 : 0);
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, replaced}));
    }
  }
  return row.back();
}

void validate(const NamedExercise& exercise) {
  const auto require = [&](bool holds, const std::string& what) {
    if (!holds) throw std::runtime_error("the exercise " + exercise.name + " " + what);
  };
  require(exercise.trial != nullptr, "has no trial");
  require(!exercise.cases.required.empty(), "has no required case");
  for (const std::string& name : exercise.cases.hidden)
    require(std::ranges::count(exercise.all_cases(), name) == 0,
            "has " + name + " both as a hidden case and in the open");
  for (const Goal& goal : exercise.goals) {
    require(std::ranges::count(exercise.cases.large, goal.at) == 1,
            "has a goal at " + goal.at + ", which is not one of its large cases");
    require(goal.measure != Measure::Pace || !goal.scaled_to.empty(), "has a goal of pace with no case to scale to");
    require((goal.measure == Measure::Custom) == static_cast<bool>(goal.custom.figure),
            "must give a figure for each goal of Measure::Custom, and for no other");
    if (goal.measure != Measure::Custom) continue;
    const auto is_namesake = [&](const Goal& other) { return name_of(other) == goal.name; };
    require(std::ranges::count_if(exercise.goals, is_namesake) == 1, "has a custom goal with no name of its own");
    try_out(goal.custom);
  }
}

}  // namespace

bool NamedExercise::is_private() const { return workbook != workbook_folder(); }

std::vector<std::string> NamedExercise::all_cases() const {
  std::vector<std::string> names;
  for (const auto* list : {&cases.required, &cases.large, &cases.gpu, &cases.benchmark}) {
    for (const std::string& one : *list) {
      if (std::ranges::count(names, one) == 0) names.push_back(one);
    }
  }
  return names;
}

std::vector<std::string> NamedExercise::checked_cases() const {
  const std::vector<std::string> all = all_cases();
  std::vector<std::string> names = all;
  std::erase_if(names, [&](const std::string& shape) {
    const auto lists_it = [&](const auto* list) { return std::ranges::count(*list, shape) > 0; };
    const auto is_larger = [&](const std::string& other) {
      return is_within_case(shape, other) && !is_within_case(other, shape);
    };
    return std::ranges::none_of(std::array{&cases.required, &cases.large, &cases.gpu}, lists_it) &&
           std::ranges::any_of(all, is_larger);
  });
  return names;
}

void Catalog::add(const std::string& name, const std::filesystem::path& module, const std::filesystem::path& workbook) {
  // A module stays loaded for good, since its exercise points into it.
  void* library = dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* define = library != nullptr ? dlsym(library, "pmpp_define") : nullptr;
  if (define == nullptr) throw std::runtime_error("cannot load the exercise " + name + ": " + dlerror());
  NamedExercise exercise;
  reinterpret_cast<decltype(&pmpp_define)>(define)(exercise);
  exercise.name = name;
  exercise.workbook = workbook;
  validate(exercise);
  std::ranges::copy(exercise.cases.hidden, std::back_inserter(exercise.cases.required));
  std::erase_if(exercises_, [&](const NamedExercise& one) { return one.name == name; });
  const auto order = [](const NamedExercise& one) { return std::tie(one.chapter, one.position, one.name); };
  const auto place = std::ranges::upper_bound(exercises_, order(exercise), {}, order);
  exercises_.insert(place, std::move(exercise));
}

void Catalog::put_first(const std::vector<std::string>& names) {
  std::ranges::stable_sort(exercises_, {},
                           [&](const NamedExercise& one) { return std::ranges::find(names, one.name); });
}

const NamedExercise* Catalog::find(const std::string& name) const {
  const auto found = std::ranges::find_if(
      exercises_, [&](const NamedExercise& one) { return strcasecmp(one.name.c_str(), name.c_str()) == 0; });
  return found != exercises_.end() ? &*found : nullptr;
}

std::string Catalog::nearest(const std::string& name) const {
  const auto distance = [&](const NamedExercise& one) { return edit_distance(name, one.name); };
  const auto best = std::ranges::min_element(exercises_, {}, distance);
  return best != exercises_.end() && distance(*best) <= std::max(name.size(), best->name.size()) / 2 ? best->name : "";
}

}  // namespace pmpp
