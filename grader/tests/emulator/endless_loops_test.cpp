#include <fmt/format.h>

#include <set>

#include "tests/emulator/support/local_device.h"
#include "tests/support/harness.h"

namespace pmpp::test {
namespace {

/// %r2, %r3 and %r4, of four bits each.
using LoopState = std::array<unsigned, 3>;

struct LoopStep {
  std::string ptx;
  std::function<void(LoopState&)> run;
  std::function<bool(const LoopState&)> goes_back = [](const LoopState&) {
    return false;
  };  ///< afterwards, to the head
};

/// An assignment, which a guard or a branch may skip, or an inner loop may repeat. Or a `continue`.
LoopStep random_step(Random& random, int label) {
  const Index to = random.integer(0, 2), from = random.integer(0, 2), tested = random.integer(0, 2);
  const auto factor = static_cast<unsigned>(random.integer(0, 5)), term = static_cast<unsigned>(random.integer(0, 5));
  const auto assign = [=](LoopState& state) { state[to] = (state[from] * factor + term) & 15; };
  const auto if_even = [=](LoopState& state) {
    if (state[tested] % 2 == 0) assign(state);
  };
  const std::string sum = fmt::format("mad.lo.u32 %r5, %r{}, {}, {};\n", from + 2, factor, term);
  const std::string store = fmt::format("and.b32 %r{}, %r5, 15;\n", to + 2);
  const std::string test = fmt::format("and.b32 %r6, %r{}, 1;\nsetp.eq.u32 %p0, %r6, 0;\n", tested + 2);
  switch (random.integer(0, 4)) {
    case 0: return {sum + store, assign};
    case 1: return {test + sum + "@%p0 " + store, if_even};
    case 2: return {fmt::format("{0}@!%p0 bra skip{3};\n{1}{2}skip{3}:\n", test, sum, store, label), if_even};
    case 3:
      return {fmt::format("{0}{1}{2}@!%p0 bra stay{3};\nbra again;\nstay{3}:\n", sum, store, test, label), assign,
              [=](const LoopState& state) { return state[tested] % 2 == 0; }};
    default:
      return {fmt::format("mov.u32 %r7, 0;\ninner{2}:\n{0}{1}add.u32 %r7, %r7, 1;\nsetp.lt.u32 %p0, %r7, 2;\n"
                          "@%p0 bra inner{2};\n",
                          sum, store, label),
              [=](LoopState& state) { assign(state), assign(state); }};
  }
}

}  // namespace

TEST_CASE("a random loop is called endless exactly when one of its threads never leaves it") {
  constexpr unsigned THREADS = 3;
  Random random(SEED);
  std::array<int, 2> seen{};
  for (int round = 0; round < 400; ++round) {
    std::vector<LoopStep> steps;
    std::string body;
    for (int label = 0; label < 4; ++label) body += steps.emplace_back(random_step(random, label)).ptx;
    const auto last = static_cast<unsigned>(random.integer(1, 8));
    bool endless = false;
    for (unsigned thread = 0; thread < THREADS; ++thread) {
      LoopState state = {thread, 1, 2};
      std::set<LoopState> visited;
      const auto continues = [&](const LoopStep& step) { return step.run(state), step.goes_back(state); };
      bool stays = true;
      while (stays && visited.insert(state).second) stays = std::ranges::any_of(steps, continues) || state[0] >= last;
      endless |= stays;
    }
    // The first loop outlasts the time for which a warp is not watched. In the second, memory never stands still.
    LocalDevice device(kernel_around(
        fmt::format("mov.u32 %r2, 0;\nwarm:\nadd.u32 %r2, %r2, 1;\nsetp.lt.u32 %p0, %r2, 5000;\n@%p0 bra warm;\n"
                    "mov.u32 %r2, %r0;\nmov.u32 %r3, 1;\nmov.u32 %r4, 2;\n"
                    "again:\nred.global.add.u32 [%rd0], 1;\n{}setp.ge.u32 %p1, %r2, {};\n@%p1 bra again;\n",
                    body, last)));
    device.device().set_budget(1'000'000);
    device.launch(1, THREADS, {device.allocate(4).base});
    INFO(body, "until %r2 < ", last);
    const std::vector<Finding> findings = device.findings();
    CHECK(std::ranges::count(findings, Kind::Timeout, &Finding::kind) == (endless ? 1 : 0));
    CHECK(findings.size() == (endless ? 1 : 0));
    ++seen[endless ? 1 : 0];
  }
  CHECK(std::ranges::min(seen) > 50);
}

}  // namespace pmpp::test
