// The rule that these tests hold: a kernel that takes three times as long as the reference misses a goal.
#include <algorithm>

#include "judge/compile/build.h"
#include "judge/goals.h"
#include "judge/schedule.h"
#include "tests/support/corpus.h"

namespace pmpp::test {
namespace {

constexpr double SLOW = 3;
/// Its kernel keeps pace, and the rest of its time is the host's.
constexpr std::string_view WAITS_FOR_THE_HOST = "long_sum.finished_on_the_host.cu PIECES=128";

/// It runs only the goals' cases, which the specimen must pass or be too slow for.
void check_misses_a_goal(const Specimen& specimen) {
  INFO(specimen.name());
  const NamedExercise& one = exercise_of(specimen.file);
  const std::unique_ptr<Build> built = build({.sources = {specimen.source()}, .parameters = one.parameters});
  SourceMap sources(*built);
  const BackendOptions backend{*built, sources};
  std::vector<std::string> cases = one.cases.large;
  std::erase_if(cases, [&](const std::string& name) { return std::ranges::count(one.goals, name, &Goal::at) == 0; });
  const std::vector<Outcome> outcomes = emulate_cases(backend, {one, SEED}, cases);
  CHECK(outcomes.back().status != CaseStatus::Failed);
  const std::vector<GoalResult> goals = judge_goals(one.goals, outcomes, pacer_for(backend, one));
  CHECK(std::ranges::any_of(goals, [](const GoalResult& goal) { return goal.met == false; }));
}

const std::vector<std::string> WAYS = {"idle lanes", "too few warps", "scattered accesses", "serial chain"};

/// Null if there is none.
const Specimen* slow_specimen(const NamedExercise& one, const std::string& way) {
  const auto found = std::ranges::find_if(
      corpus(), [&](const Specimen& specimen) { return specimen.slow == way && &exercise_of(specimen.file) == &one; });
  return found != corpus().end() ? &*found : nullptr;
}

}  // namespace

TEST_CASE(
    "every exercise has a kernel for each way of being slow, and one of them, a different way each time, misses a "
    "goal") {
  std::vector<const Specimen*> sample;
  for (const NamedExercise& one : catalog().all()) {
    for (const std::string& way : WAYS) CHECK_MESSAGE(slow_specimen(one, way) != nullptr, one.name, ": ", way);
    sample.push_back(slow_specimen(one, WAYS[sample.size() % WAYS.size()]));
  }
  std::erase(sample, nullptr);
  on_all_cores(sample, [](const Specimen* specimen) { check_misses_a_goal(*specimen); });
}

TEST_CASE("a fixed grid that a small case leaves mostly idle keeps pace, and a kernel that only looks busy does not") {
  const auto pace_of = [](const std::string& name) {
    const Specimen& specimen = specimen_named(name);
    const NamedExercise& one = exercise_of(specimen.file);
    return check(specimen.source(), one, on_emulator(one.goals.back().at)).goals.back();
  };
  CHECK(pace_of("transpose.tile_loop.cu BLOCKS=2048 TILE=64 WIDE=64 HIGH=8").met == true);
  const GoalResult tiny = pace_of("vectoradd.block_size.cu THREADS=32");
  CHECK(tiny.met == false);
  CHECK(tiny.limiter == "block starts");
  CHECK(tiny.costliest.line == specimen_named("vectoradd.block_size.cu THREADS=32").marked_line());
}

TEST_CASE("the holders of a lock take turns, even if the emulator's first block does all the work") {
  check_misses_a_goal(specimen_named("grayscale.locked_queue.cu TILE=32768"));
}

TEST_CASE("an H100 bears out which kernels are called slow and which sound") {
  for (const Specimen& specimen : corpus()) {
    INFO(specimen.name());
    if (!specimen.slow.empty()) CHECK(slowdown_of(specimen) >= SLOW);
    if (specimen.is_sound) CHECK(slowdown_of(specimen) < SLOW);
  }
}

TEST_CASE("the kernels that an H100 ran three times as slowly as the reference miss a goal" * in_full_suite()) {
  on_all_cores(timed_specimens(), [](const Specimen& specimen) {
    if (slowdown_of(specimen) >= SLOW && specimen.name() != WAITS_FOR_THE_HOST) check_misses_a_goal(specimen);
  });
}

}  // namespace pmpp::test
