// Takes each barrier and each bounds guard out of each reference solution, one at a time.
#include <algorithm>

#include "judge/schedule.h"
#include "tests/support/mutants.h"
#include "tests/support/selection.h"

namespace pmpp::test {
namespace {

struct Harmless {
  const char* exercise;
  const char* line;  ///< a part of it
  const char* removed;
};

/// The mutants that are still right. Each must pass every case. An intrinsic just before the barrier,
/// `__match_any_sync` or one of wmma's, has already brought the warp together.
constexpr Harmless HARMLESS[] = {
    {"sort", "was last written", "__syncwarp()"},
    {"union_index", "was last written", "__syncwarp()"},
    {"attention", "that other lanes stored", "__syncwarp()"},
    {"attention", "still to be read", "__syncwarp()"},
};

}  // namespace

TEST_CASE("a reference solution fails without any one barrier or bounds guard") {
  std::atomic<int> killed = 0;
  on_all_cores(catalog().all(), [&](const NamedExercise& one) {
    if (!is_sampled(one, 4, 3)) return;
    std::vector<Mutant> mutants;
    const std::string text = with_mutants(one, mutants);
    if (mutants.empty()) return;
    const std::unique_ptr<Build> built = build({.sources = {{"mutants.cu", text}}, .parameters = one.parameters});
    CHECK_MESSAGE(!built->failure, one.name, ": ", built->failure.value_or(Finding()).message);
    SourceMap sources(*built);
    std::vector<std::string> cases = one.cases.required;
    cases.insert(cases.end(), one.cases.large.begin(), one.cases.large.end());
    for (std::size_t number = 0; number < mutants.size() && !built->failure; ++number) {
      const Mutant& mutant = mutants[number];
      choose_mutant(*built, number);
      const std::vector<Finding> findings = emulate_cases({*built, sources}, {one, SEED}, cases).back().findings;
      INFO(one.name, " without `", mutant.removed, "` in: ", mutant.line, "\n",
           report_of(RunResult{.findings = findings, .sources = sources.texts()}));
      const auto is_this = [&](const Harmless& known) {
        return known.exercise == one.name && contains(mutant.line, known.line) && known.removed == mutant.removed;
      };
      if (std::ranges::any_of(HARMLESS, is_this)) {
        CHECK(verdict_of(findings) == Verdict::Pass);
        continue;
      }
      // A guard may also keep a thread from a part of an array that is not its own.
      const auto fits = [&](const Finding& finding) {
        return finding.fails() && (mutant.is_barrier ? finding.kind == Kind::Race : finding.kind != Kind::Timeout);
      };
      CHECK(std::ranges::any_of(findings, fits));
      ++killed;
    }
  });
  CHECK(killed >= (environment("PMPP_ONLY").empty() ? 20 : 1));
}

}  // namespace pmpp::test
