// The rule that these tests hold: a kernel that takes three times as long as the reference misses a goal.
#include <algorithm>

#include "judge/compile/build.h"
#include "judge/goals.h"
#include "judge/schedule.h"
#include "tests/support/corpus.h"
#include "tests/support/selection.h"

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
/// Any kernel can be slowed in the first two ways. The others need a kernel of their own.
constexpr std::size_t COMMON_WAYS = 2;
constexpr int EXERCISES_WITH_EVERY_WAY = 29;

/// Null if there is none.
const Specimen* slow_specimen(const NamedExercise& one, const std::string& way) {
  const auto found = std::ranges::find_if(
      corpus(), [&](const Specimen& specimen) { return specimen.slow == way && &exercise_of(specimen.file) == &one; });
  return found != corpus().end() ? &*found : nullptr;
}

}  // namespace

TEST_CASE("every exercise has kernels that are slow in different ways, and they miss a goal") {
  std::vector<const Specimen*> sample;
  int with_every_way = 0;
  for (const NamedExercise& one : catalog().all()) {
    std::vector<const Specimen*> slow;
    slow.reserve(WAYS.size());
    for (const std::string& way : WAYS) slow.push_back(slow_specimen(one, way));
    for (std::size_t i = 0; i < COMMON_WAYS && is_chosen(one); ++i) CHECK_MESSAGE(slow[i], one.name, ": ", WAYS[i]);
    std::erase(slow, nullptr);
    with_every_way += slow.size() == WAYS.size() ? 1 : 0;
    if (slow.empty() || !is_sampled(one, 4, 2)) continue;
    if (!is_thorough()) slow = {slow[sample.size() % slow.size()]};
    sample.insert(sample.end(), slow.begin(), slow.end());
  }
  CHECK(with_every_way >= EXERCISES_WITH_EVERY_WAY);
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
    if (!is_chosen(exercise_of(specimen.file))) return;
    if (slowdown_of(specimen) >= SLOW && specimen.name() != WAITS_FOR_THE_HOST) check_misses_a_goal(specimen);
  });
}

}  // namespace pmpp::test
