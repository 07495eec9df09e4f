#include "tests/support/selection.h"

#include <algorithm>

namespace pmpp::test {

bool is_chosen(const NamedExercise& one) {
  const std::string only = environment("PMPP_ONLY");
  const auto names_it = [&](const std::string& name) { return exercise(name).name == one.name; };
  return only.empty() || std::ranges::any_of(split(only, ','), names_it);
}

const std::vector<NamedExercise>& chosen_exercises() {
  static const std::vector<NamedExercise> chosen = [] {
    std::vector<NamedExercise> all = catalog().all();
    std::erase_if(all, std::not_fn(is_chosen));
    return all;
  }();
  return chosen;
}

bool is_thorough() { return environment("PMPP_FULL_TESTS") == "1" || !environment("PMPP_ONLY").empty(); }

bool is_sampled(const NamedExercise& one, int step, int turn) {
  return is_chosen(one) && (is_thorough() || (&exercise(one.name) - catalog().all().data()) % step == turn);
}

}  // namespace pmpp::test
