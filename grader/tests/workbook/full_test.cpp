// Too slow for every run. PMPP_FULL_TESTS=1 turns these on, and PMPP_SEEDS says how many seeds to sweep.
#include <algorithm>

#include "judge/compile/build.h"
#include "tests/support/corpus.h"
#include "tests/support/expectations.h"
#include "tests/workbook/support/graded.h"

namespace pmpp::test {
namespace {

/// Grades every file on every seed. One seed is done before the next, so that a file is seldom compiled twice at once.
template <class Verify>
void sweep_seeds(const std::vector<fs::path>& files, const Verify& verify) {
  const int seeds = environment("PMPP_SEEDS").empty() ? 20 : std::stoi(environment("PMPP_SEEDS"));
  REQUIRE(seeds > 0);
  std::vector<std::pair<fs::path, std::uint64_t>> runs;
  for (int seed = 1; seed <= seeds; ++seed) {
    for (const fs::path& file : files) runs.emplace_back(file, SEED + seed);
  }
  on_all_cores(runs, [&](const auto& run) {
    const Result result = grade(run.first, {.device = DeviceChoice::Emulator, .seed = run.second});
    INFO("seed ", run.second, ": ", report_of(result));
    verify(run.first, result);
  });
}

}  // namespace

TEST_SUITE("full" * in_full_suite()) {
  // The emulator builds for Ampere, and so never sees the code that is there for Hopper alone.
  TEST_CASE("every tuned solution builds for Hopper and for Turing") {
    on_all_cores(solutions_of(".tuned"), [](const fs::path& file) {
      const NamedExercise& one = exercise_of(file);
      for (const std::string architecture : {"90a", "75"}) {
        const auto built = build({.sources = {read_source(file)},
                                  .parameters = one.parameters,
                                  .include_folders = {file.parent_path()},
                                  .architecture = architecture});
        CHECK_MESSAGE(!built->failure, one.name, " for sm_", architecture);
      }
    });
  }

  // After its expectation, such a file may name a goal that it is far from, as in `// misses: parallel`.
  TEST_CASE("each further submission gets its verdict, and the plainest algorithms pass however slow they are") {
    on_all_cores(submissions(), [](const fs::path& file) {
      if (file.parent_path().filename() != "full") return;
      const Result result = grade(file);
      INFO(report_of(result));
      check_expectation(read_file(file), result.findings, std::ranges::all_of(result.goals, is_clearly_met));
      const std::string missed = between(read_file(file), "// misses: ", "\n");
      const auto goal = std::ranges::find(result.goals, missed, &GoalResult::name);
      if (!missed.empty()) CHECK((goal != result.goals.end() && is_clearly_missed(*goal)));
    });
  }

  TEST_CASE("every reference passes and meets its goals on every seed") {
    sweep_seeds(solutions_of(""), [](const fs::path&, const Result& result) {
      CHECK(result.verdict == Verdict::Pass);
      CHECK(result.meets_all_goals());
    });
  }

  TEST_CASE("every naive solution passes and misses a goal on every seed") {
    sweep_seeds(solutions_of(".naive"), [](const fs::path&, const Result& result) {
      CHECK(result.verdict == Verdict::Pass);
      CHECK_FALSE(result.meets_all_goals());
    });
  }

  TEST_CASE("every right submission passes, and every wrong one fails, on every seed") {
    std::vector<fs::path> files = submissions();
    // Those that are there to miss a goal are mostly very slow.
    std::erase_if(files, [](const fs::path& file) { return contains(read_file(file), "// misses: "); });
    sweep_seeds(files, [](const fs::path& file, const Result& result) {
      check_expectation(read_file(file), result.findings, result.meets_all_goals());
    });
  }

  TEST_CASE("every sound kernel meets every goal on every seed") {
    const TemporaryFolder folder;
    std::vector<fs::path> files;
    for (const Specimen& specimen : corpus()) {
      if (specimen.is_sound && is_chosen(exercise_of(specimen.file)))
        write_file(files.emplace_back(folder.path() / (specimen.name() + ".cu")), specimen.text);
    }
    sweep_seeds(files, [](const fs::path&, const Result& result) { CHECK(result.meets_all_goals()); });
  }

  TEST_CASE("every library and tuned solution is right on a GPU" * needs_gpu()) {
    for (const char* variant : {".library", ".tuned"}) {
      for (const fs::path& file : solutions_of(variant)) {
        const Result result = grade(file, {.device = DeviceChoice::Gpu, .seed = SEED, .jobs = core_count()});
        INFO(report_of(result));
        // What the emulator cannot run is never a pass, whatever its values.
        CHECK(result.verdict == grade(file).verdict);
        CHECK(std::ranges::count_if(result.cases, [](const CaseResult& done) {
                return done.on_gpu && done.status == CaseStatus::Passed;
              }) == std::ssize(exercise_of(file).checked_cases()));
      }
    }
  }
}

}  // namespace pmpp::test
