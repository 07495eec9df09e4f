#include <algorithm>

#include "course/workspace.h"
#include "judge/compile/build.h"
#include "judge/goals.h"
#include "tests/runtime/support/libraries.h"
#include "tests/workbook/support/graded.h"

namespace pmpp::test {
namespace {

bool calls_a_binary_library(const fs::path& file) {
  const std::string text = read_file(file);
  return contains(text, "<cublas") || contains(text, "<cusparse") || contains(text, "<cudnn");
}

void check_passes_as_library_work(const Result& result) {
  CHECK(result.verdict == Verdict::Pass);
  CHECK(std::ranges::any_of(result.goals, [](const GoalResult& goal) {
    return goal.name == name_of(Measure::OwnKernels) && goal.met == false;
  }));
}

}  // namespace

TEST_CASE("every starter compiles, and fails with advice on where to begin") {
  on_all_cores(chosen_exercises(), [](const NamedExercise& one) {
    if (is_repair(one) || !is_sampled(one, 3)) return;
    const std::string text = pristine_starter(one);
    const Result result = grade_text(one.name, text, on_emulator(one.cases.required.front()));
    INFO(report_of(result));
    CHECK(contains(text, "TODO"));
    CHECK(contains(text, "chapters/" + one.chapter + "/" + one.name + ".md"));
    CHECK(result.verdict == Verdict::Fail);
    CHECK(result.findings.size() == 1);
    for (const Finding& finding : result.findings) {
      CHECK(finding.kind == Kind::UnwrittenOutput);
      CHECK(contains(finding.advice, "TODO"));
      CHECK(contains(finding.advice, "Begin in solve"));
    }
  });
}

TEST_CASE("a repair's starter is a whole solution that fails, or for fix_slow one that passes and misses a goal") {
  on_all_cores(chosen_exercises(), [](const NamedExercise& one) {
    if (!is_repair(one)) return;
    const std::string text = pristine_starter(one);
    const Result result = grade_text(one.name, text);
    INFO(report_of(result));
    CHECK_FALSE(contains(text, "TODO"));
    CHECK(contains(text, "chapters/" + one.chapter + "/" + one.name + ".md"));
    CHECK(std::ranges::count(text, '\n') >= 40);
    CHECK(std::ranges::count(text, '\n') <= 80);
    CHECK(std::ranges::count(result.findings, Kind::CompileError, &Finding::kind) == 0);
    CHECK(result.verdict == (one.name == "fix_slow" ? Verdict::Pass : Verdict::Fail));
    if (result.verdict == Verdict::Pass) CHECK(std::ranges::any_of(result.goals, is_clearly_missed));
  });
}

TEST_CASE("every reference passes with no warning, and is well within each of its goals") {
  on_all_cores(chosen_exercises(), [](const NamedExercise& one) {
    const Result& result = graded(solution_file(one));
    INFO(report_of(result));
    CHECK(result.verdict == Verdict::Pass);
    CHECK(result.findings.empty());
    CHECK(result.meets_all_goals());
    CHECK(std::ranges::all_of(result.goals, is_clearly_met));
  });
}

TEST_CASE("every naive solution passes, and is well beyond the limit of a goal") {
  on_all_cores(solutions_of(".naive"), [](const fs::path& file) {
    if (!is_sampled(exercise_of(file), 3, 2)) return;
    const Result& result = graded(file);
    INFO(report_of(result));
    CHECK(result.verdict == Verdict::Pass);
    CHECK(result.findings.empty());
    CHECK(std::ranges::any_of(result.goals, is_clearly_missed));
  });
}

TEST_CASE("every tuned solution passes on the emulator") {
  on_all_cores(solutions_of(".tuned"), [](const fs::path& file) {
    if (!is_sampled(exercise_of(file), 3, 1)) return;
    const Result& result = graded(file);
    INFO(report_of(result));
    CHECK(result.verdict == Verdict::Pass);
  });
}

TEST_CASE("every Thrust and CUB solution passes, and misses the goal of own kernels" * in_full_suite()) {
  std::vector<fs::path> files = solutions_of(".library");
  std::erase_if(files, calls_a_binary_library);
  // The slowest come late in the book, and would otherwise leave the other cores idle.
  std::ranges::reverse(files);
  on_all_cores(files, [](const fs::path& file) {
    const Result& result = graded(file);
    INFO(report_of(result));
    check_passes_as_library_work(result);
  });
}

TEST_CASE("every cuBLAS and cuSPARSE solution passes and misses that goal too, and cuDNN is unsupported" *
          needs_libraries()) {
  std::vector<fs::path> files = solutions_of(".library");
  std::erase_if(files, std::not_fn(calls_a_binary_library));
  on_all_cores(files, [](const fs::path& file) {
    const Result& result = graded(file);
    INFO(report_of(result));
    if (!contains(read_file(file), "<cudnn")) return check_passes_as_library_work(result);
    CHECK(result.verdict == Verdict::Unsupported);
    for (const Finding& finding : result.findings) CHECK(contains(finding.message, "cudnn"));
  });
}

TEST_CASE("every published solution is of a kind that these tests grade") {
  std::vector<fs::path> known;
  for (const char* variant : {"", ".naive", ".tuned", ".library"})
    std::ranges::copy(solutions_of(variant), std::back_inserter(known));
  for (const fs::path& file : files_in(workbook_folder() / "solutions", ".cu"))
    CHECK_MESSAGE(std::ranges::count(known, file) == is_chosen(exercise_of(file)), file.string());
}

TEST_CASE("every reference passes all its cases on a GPU" * needs_gpu()) {
  for (const NamedExercise& one : chosen_exercises()) {
    const Result result = grade(solution_file(one), {.device = DeviceChoice::Gpu, .seed = SEED, .jobs = core_count()});
    INFO(report_of(result));
    CHECK(result.verdict == Verdict::Pass);
    CHECK(result.meets_all_goals());
    const auto passed_on_gpu = [](const CaseResult& done) { return done.on_gpu && done.status == CaseStatus::Passed; };
    CHECK(std::ranges::count_if(result.cases, passed_on_gpu) == std::ssize(one.checked_cases()));
  }
}

}  // namespace pmpp::test
