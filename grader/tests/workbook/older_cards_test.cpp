// Colab's card is a T4: compute capability 7.5, and 64 KiB of shared memory.
#include <algorithm>

#include "judge/devices/emulated_gpu.h"
#include "judge/profile/sampling.h"
#include "judge/trial.h"
#include "tests/workbook/support/graded.h"
#include "timing/gpus.h"

namespace pmpp::test {
namespace {

/// The emulator builds for 8.0. In this copy of the solutions, the preprocessor takes Turing's branches all the same.
void copy_for_turing(const fs::path& to) {
  fs::copy(workbook_folder() / "solutions", to, fs::copy_options::recursive);
  for (const char* ending : {".cu", ".cuh"}) {
    for (const fs::path& file : files_in(to, ending))
      write_file(file, replace_all(read_file(file), "__CUDA_ARCH__", "750"));
  }
}

void check_runs_on(const emulator::GpuModel& gpu, const fs::path& file) {
  const NamedExercise& one = exercise_of(file);
  INFO(one.name);
  const auto built =
      build({.sources = {read_source(file)}, .parameters = one.parameters, .include_folders = {file.parent_path()}});
  REQUIRE_FALSE(built->failure);
  SourceMap sources(*built);
  const BackendOptions options{*built, sources};

  for (const auto& names : {one.cases.required, one.cases.large}) {
    for (const std::string& name : names) {
      const Outcome outcome = run_case(*emulator_backend(options, gpu), {one, SEED}, name);
      INFO(name, ": ", outcome.findings.empty() ? "" : outcome.findings.front().message);
      CHECK(outcome.status == CaseStatus::Passed);
      CHECK(std::ranges::count(outcome.findings, Kind::InvalidLaunch, &Finding::kind) == 0);
    }
  }
  // Large shapes choose other kernels. They are too large to run whole, but a sample of blocks tries their launches.
  for (const std::string& name : one.cases.benchmark) {
    const Sampled sampled = sample_case(options, one, name, gpu);
    CHECK_MESSAGE(!sampled.is_a_fault, name, ": ", sampled.obstacle);
  }
}

}  // namespace

TEST_CASE("every tuned solution is right within a T4's limits" * in_full_suite()) {
  const TemporaryFolder folder;
  copy_for_turing(folder.path());
  const emulator::GpuModel t4 = timing::gpu_named("t4");
  on_all_cores(solutions_of(".tuned"), [&](const fs::path& file) {
    check_runs_on(t4, folder.path() / file.parent_path().filename() / file.filename());
  });
}

TEST_CASE("the tuned conv2d is right on a card that has tf32, but no room for the kernel that uses it" *
          in_full_suite()) {
  check_runs_on(timing::gpu_named("rtx4090"), solution_file(exercise("conv2d"), ".tuned"));
}

}  // namespace pmpp::test
