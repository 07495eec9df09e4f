#include <algorithm>
#include <set>

#include "judge/compile/build.h"
#include "judge/schedule.h"
#include "tests/support/corpus.h"
#include "tests/support/expectations.h"
#include "tests/workbook/support/graded.h"

namespace pmpp::test {
namespace {

/// What the first case to fail shows. `check` would go on to compile the file again in search of the cause, which
/// doubles the time; the full suite does that.
std::vector<Finding> first_symptoms(const fs::path& file) {
  const NamedExercise& one = exercise_of(file);
  const std::unique_ptr<Build> built = build({.sources = {read_source(file)}, .parameters = one.parameters});
  if (built->failure) return {*built->failure};
  std::vector<std::string> cases = one.cases.required;
  cases.insert(cases.end(), one.cases.large.begin(), one.cases.large.end());
  SourceMap sources(*built);
  return emulate_cases({*built, sources}, {one, SEED}, cases).back().findings;
}

}  // namespace

// The labels of these files are model-labelled.
TEST_CASE("each exercise rejects its typical wrong answers, and other sound techniques are well within its goals") {
  on_all_cores(submissions(), [](const fs::path& file) {
    if (file.parent_path().filename() == "full" || !is_sampled(exercise_of(file), 4)) return;
    const std::string text = read_file(file);
    INFO(file.string());
    if (text.starts_with("// expect: wrong-result\n")) return check_expectation(text, first_symptoms(file));
    const Result result = grade(file);
    INFO(report_of(result));
    check_expectation(text, result.findings, std::ranges::all_of(result.goals, is_clearly_met));
  });
}

TEST_CASE("each sound kernel is well within its goals") {
  on_all_cores(corpus(), [](const Specimen& specimen) {
    if (!specimen.is_sound || !is_sampled(exercise_of(specimen.file), 4, 1)) return;
    const Result result = check(specimen.source(), exercise_of(specimen.file), on_emulator());
    INFO(specimen.name(), "\n", report_of(result));
    CHECK(std::ranges::all_of(result.goals, is_clearly_met));
  });
}

TEST_CASE("every exercise has a wrong submission, and a second technique that meets its goals") {
  std::set<std::string> with_goals, with_wrong;
  for (const fs::path& file : submissions()) {
    const std::string& name = exercise_of(file).name;
    const std::string expected = between(read_file(file), "// expect: ", "\n");
    if (expected != "pass") (expected == "goals" ? with_goals : with_wrong).insert(name);
  }
  for (const Specimen& specimen : corpus()) {
    if (specimen.is_sound) with_goals.insert(exercise_of(specimen.file).name);
  }
  for (const NamedExercise& one : chosen_exercises()) {
    INFO(one.name);
    CHECK(with_goals.contains(one.name));
    CHECK(with_wrong.contains(one.name));
  }
}

}  // namespace pmpp::test
