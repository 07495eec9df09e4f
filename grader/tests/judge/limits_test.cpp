#include "judge/catalog/limits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/errors.h"
#include "judge/catalog/case_name.h"
#include "judge/catalog/unsolved_trial.h"
#include "tests/support/selection.h"

namespace pmpp::test {
namespace {

std::string refusal_of(const NamedExercise& one, const std::string& name) {
  try {
    case_named(one, name);
    return "";
  } catch (const SetupError& refusal) {
    return refusal.what();
  }
}

/// It starts from one of the exercise's own, and changes one thing after another while the task allows that.
std::string made_up_case(const NamedExercise& one, Random& random, double most_work) {
  const auto work_of = [](const std::vector<std::string>& parts) {
    double work = 1;
    for (const std::string& part : parts)
      work *= contains(part, "=") ? std::max(1, std::stoi(between(part + ",", "=", ","))) : 1;
    return work;
  };
  const auto name_of = [](const std::vector<std::string>& parts) { return fmt::format("{}", fmt::join(parts, ",")); };
  const std::vector<std::string>& own = one.cases.required;
  std::vector<std::string> parts = split(own[random.integer(0, std::ssize(own) - 1)], ',');
  for (int change = 0; change < 12; ++change) {
    std::vector<std::string> changed = parts;
    std::string& part = changed[random.integer(0, std::ssize(changed) - 1)];
    const auto limit = std::ranges::find(one.limits, part.substr(0, part.find('=')), &Limit::of);
    if (limit == one.limits.end()) continue;
    const Index span = std::min<Index>(limit->most - limit->least, 3000) / limit->multiple_of;
    const auto steps = static_cast<Index>(std::pow(static_cast<double>(span + 2), random.uniform())) - 1;
    part = fmt::format("{}={}", limit->of, limit->least + steps * limit->multiple_of);
    if (work_of(changed) <= std::max(most_work, work_of(parts)) && refusal_of(one, name_of(changed)).empty())
      parts = changed;
  }
  return case_named(one, name_of(parts));
}

}  // namespace

TEST_CASE("every exercise has a limit for each size, and its own cases keep to them") {
  for (const NamedExercise& one : catalog().all()) {
    for (const std::string& name : one.all_cases()) {
      INFO(one.name, " ", name);
      for (const std::string& part : split(name, ',')) {
        if (contains(part, "=")) CHECK(std::ranges::count(one.limits, part.substr(0, part.find('=')), &Limit::of) == 1);
      }
      // With a leading zero it is none of the listed cases, and so is held against the limits.
      std::string respelt = name;
      CHECK(refusal_of(one, respelt.insert(name.find('=') + 1, "0")) == "");
    }
  }
}

TEST_CASE("a case outside the task is refused with the limit that it breaks") {
  const NamedExercise& one = exercise("transpose");
  CHECK(case_named(one, "cols=9,rows=7") == "rows=7,cols=9");
  CHECK(contains(refusal_of(one, "rows=0,cols=9"), "rows is at least 1"));
  CHECK(contains(refusal_of(one, "rows=7,cols=99999999999999999999999"), "cols is at most 131,072"));
  CHECK(contains(refusal_of(one, "rows=131072,cols=131072"), "rows × cols is at most 268,435,456"));
  CHECK(contains(refusal_of(one, "rows=7"), "it gives no cols"));
  CHECK(contains(refusal_of(one, "rows=7,rows=8,cols=1"), "it gives rows twice"));
  CHECK(contains(refusal_of(one, "rows=1e3,cols=1"), "rows must be a whole number"));
  CHECK(contains(refusal_of(one, "n=7"), "it takes the sizes rows, cols"));
  CHECK_THROWS_WITH_AS(grade(one.solution(), on_emulator("rows=16384,cols=16384")),
                       doctest::Contains("too large for the emulator"), SetupError);
}

TEST_CASE("each reference passes at sizes that are made up") {
  std::vector<std::pair<const NamedExercise*, std::string>> runs;
  Random random(SEED);
  for (const NamedExercise& one : catalog().all()) {
    for (int i = 0; i < 6; ++i) {
      const std::string name = made_up_case(one, random, 1e5);
      UnsolvedTrial(name).run(one);
      if (is_thorough() ? is_chosen(one) : i == 0 && is_sampled(one, 6)) runs.emplace_back(&one, name);
    }
  }
  on_all_cores(runs, [](const auto& run) {
    INFO(run.first->name, " ", run.second);
    try {
      const Result result = grade(run.first->solution(), on_emulator(run.second));
      INFO(report_of(result));
      CHECK(result.verdict == Verdict::Pass);
    } catch (const SetupError& refusal) {
      CHECK(contains(refusal.what(), "too large for the emulator"));
    }
  });
}

}  // namespace pmpp::test
