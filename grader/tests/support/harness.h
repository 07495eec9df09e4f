/// @file
/// What most tests need: the workbook's files, and ways to grade them.
#pragma once

#include <doctest/doctest.h>

#include <ostream>

#include "base/installation.h"
#include "base/machine.h"
#include "base/text.h"
#include "judge/catalog/inputs.h"
#include "judge/catalog/loading.h"
#include "judge/check.h"
#include "judge/run.h"
#include "tests/support/skipping.h"

namespace pmpp {

inline std::ostream& operator<<(std::ostream& out, Verdict verdict) { return out << name_of(verdict); }
inline std::ostream& operator<<(std::ostream& out, Kind kind) { return out << name_of(kind); }

}  // namespace pmpp

namespace pmpp::test {

inline constexpr std::uint64_t SEED = 7;

const Catalog& catalog();
const NamedExercise& exercise(const std::string& name);
/// The exercise that a file is named for, up to the first dot.
const NamedExercise& exercise_of(const fs::path& file);
bool has_gpu();
/// For `TEST_CASE("…" * needs_gpu())`.
inline Excuse needs_gpu() { return {has_gpu()}; }

/// For a test that is too slow for every run. PMPP_FULL_TESTS=1 turns it on.
struct InFullSuite {
  bool can_run;

  template <class Test>
  void fill(Test& test) const {
    test.m_test_suite = "full";
    Excuse{can_run && environment("PMPP_FULL_TESTS") == "1"}.fill(test);
  }
};
inline InFullSuite in_full_suite(bool can_run = true) { return {can_run}; }

/// A path within grader/tests.
fs::path test_file(const fs::path& relative);
/// `variant` is "" for the reference, or such as ".naive".
fs::path solution_file(const NamedExercise& exercise, const std::string& variant = "");
/// The files under a folder whose names end like this, sorted. There must be some.
std::vector<fs::path> files_in(const fs::path& folder, const std::string& ending);

/// Options for the emulator alone, with SEED.
CheckOptions on_emulator(const std::string& only_case = "");
/// Grades a file as the exercise that it is named after.
Result grade(const fs::path& file, const CheckOptions& options = on_emulator());
Result grade_text(const std::string& exercise_name, const std::string& text,
                  const CheckOptions& options = on_emulator());
/// Runs a program with a `main` on the emulator.
RunResult run_source(const std::string& text, const std::vector<std::string>& arguments = {});

/// The report that a learner would read, for INFO.
std::string report_of(const Result& result);
std::string report_of(const RunResult& result);

/// Runs the built `pmpp` with these arguments.
Finished run_pmpp(const std::vector<std::string>& arguments, Command setting = {});

/// Calls `body` for each item, on every core. Use CHECK in it, not REQUIRE or SUBCASE.
template <class Items, class Body>
void on_all_cores(const Items& items, const Body& body) {
  in_parallel(std::ssize(items), core_count(), [&](Index i) { body(items[i]); });
}

}  // namespace pmpp::test
