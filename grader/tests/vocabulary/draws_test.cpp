// The random numbers that inputs are made of, and which cases a GPU checks.
#include <algorithm>
#include <cmath>

#include "judge/catalog/case_name.h"
#include "tests/support/selection.h"

namespace pmpp::test {

TEST_CASE("normal draws follow the bell curve, out into both tails") {
  constexpr int DRAWS = 2'000'000;
  Random random(SEED);
  std::vector<double> drawn(DRAWS);
  for (double& one : drawn) one = random.normal(3, 2);
  for (const double z : {-4.2, -3.7, -3.0, -1.5, -0.2, -0.05, 0.0, 0.1, 0.7, 2.0, 3.3, 3.9}) {
    const double share = std::erfc(-z / std::sqrt(2.0)) / 2;
    const auto below = static_cast<double>(std::ranges::count_if(drawn, [&](double one) { return one < 3 + 2 * z; }));
    CHECK_MESSAGE(std::abs(below - share * DRAWS) < 4 * std::sqrt(share * (1 - share) * DRAWS), z);
  }
}

TEST_CASE("a check leaves out a benchmark shape only where a larger case has the same words") {
  NamedExercise one;
  one.cases = {.required = {"m=1,n=1"},
               .large = {"m=2,n=2"},
               .gpu = {"m=3,n=3", "m=99,n=99,whole"},
               .benchmark = {"m=3,n=3", "m=4,n=4", "m=4,n=4,sorted", "m=1,n=9", "m=8,n=8"}};
  CHECK(one.checked_cases() == std::vector<std::string>{"m=1,n=1", "m=2,n=2", "m=3,n=3", "m=99,n=99,whole",
                                                        "m=4,n=4,sorted", "m=1,n=9", "m=8,n=8"});
  CHECK_FALSE(is_within_case("n=4,keep=1", "n=9,length=5"));
}

}  // namespace pmpp::test
