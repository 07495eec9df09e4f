#include <fmt/format.h>

#include "tests/emulator/support/local_device.h"
#include "tests/emulator/support/vector_clocks.h"
#include "tests/support/harness.h"

namespace pmpp::test {
namespace {

/// Writes a straight-line kernel of random accesses and synchronisation, one step to a source line.
class RandomKernel {
 public:
  static constexpr int BLOCKS = 3;
  static constexpr int THREADS = 64;

  explicit RandomKernel(std::uint64_t seed) : random_(seed) {
    // Most steps are taken by one of a few threads, so that their orderings form chains.
    for (int& actor : actors_) actor = pick(0, BLOCKS * THREADS - 1);
    actors_[1] = actors_[0] ^ pick(1, 31);
    actors_[2] = actors_[0] ^ pick(32, 63);

    body_ = fmt::format("mad.lo.u32 %r2, %r1, {}, %r0;\nmov.u32 %r3, %laneid;\nmov.u32 %r4, tile;\n", THREADS);
    for (line_ = 2; line_ < 2 + steps_; ++line_) {
      body_ += fmt::format(".loc 1 {} 0\n", line_);
      const int kind = pick(0, 9);
      kind < 4 ? access() : kind < 5 ? block_barrier() : kind < 7 ? warp_barrier() : flag();
    }
  }

  std::string text() const { return kernel_around(body_); }

 private:
  int pick(int low, int high) { return static_cast<int>(random_.integer(low, high)); }
  void choose_one_thread() { body_ += fmt::format("setp.eq.u32 %p0, %r2, {};\n", actors_[pick(0, 3)]); }
  void block_barrier() { body_ += "bar.sync 0;\n"; }

  void warp_barrier() {
    const auto others = static_cast<unsigned>(random_.bits());
    const unsigned mask = random_.chance(0.3) ? ~0U : others | 1U << actors_[pick(0, 3)] % 32;
    body_ += fmt::format(
        "shr.b32 %r5, {0}, %r3;\nand.b32 %r5, %r5, 1;\nsetp.ne.u32 %p0, %r5, 0;\n@%p0 bar.warp.sync {0};\n", mask);
  }

  void access() {
    const bool crowd = random_.chance(0.25);
    const bool wide = !crowd && random_.chance(0.2);
    const bool shared = random_.chance(shared_share_);
    if (crowd) {
      // Some threads of one block, each at its own cell or all at one.
      body_ += fmt::format("sub.u32 %r5, %r2, {};\nsetp.lt.u32 %p0, %r5, {};\nmul.lo.u32 %r5, %r5, {};\n",
                           actors_[pick(0, 3)], pick(2, 70), 4 * pick(0, 1));
    } else {
      choose_one_thread();
      body_ += fmt::format("mov.u32 %r5, {};\n", wide ? 0 : 4 * pick(0, 1));
    }
    // No two stores have the same value, which would be only a warning.
    body_ += fmt::format(
        "add.u32 %r6, %r5, %r4;\ncvt.u64.u32 %rd1, %r5;\nadd.u64 %rd1, %rd1, %rd0;\nmad.lo.u32 %r7, %r2, 64, {};\n",
        line_);
    const std::string form = fmt::format("{}{}", shared ? "shared" : "global", wide ? ".v2" : "");
    const std::string address = shared ? "[%r6]" : "[%rd1]";
    const int kind = pick(0, wide ? 3 : 4);
    if (kind < 2) {
      body_ += fmt::format("@%p0 ld.{}.u32 {}, {};\n", form, wide ? "{%r8, %r9}" : "%r8", address);
    } else if (kind < 4) {
      body_ += fmt::format("@%p0 st.{}.u32 {}, {};\n", form, address, wide ? "{%r7, %r7}" : "%r7");
    } else {
      body_ += fmt::format("@%p0 red.{}.add.u32 {}, 65536;\n", form, address);
    }
  }

  void flag() {
    constexpr std::array FORMS = {
        "@%p0 red.release.gpu.global.add.u32 {}, 1;\n",
        "@%p0 membar.gl;\n@%p0 red.global.add.u32 {}, 1;\n",
        "@%p0 ld.acquire.gpu.global.u32 %r10, {};\n",
        "@%p0 ld.relaxed.gpu.global.u32 %r10, {};\n@%p0 membar.gl;\n",
    };
    choose_one_thread();
    body_ += fmt::format(fmt::runtime(FORMS[pick(0, 3)]), fmt::format("[%rd0+{}]", random_.chance(0.8) ? 512 : 516));
  }

  Random random_;
  int steps_ = pick(3, 16);
  double shared_share_ = random_.uniform();
  std::array<int, 4> actors_{};
  int line_ = 0;
  std::string body_;
};

}  // namespace

TEST_CASE("the race detector agrees with a vector-clock model on random programs" * doctest::test_suite("unit")) {
  constexpr int PROGRAMS = 2000;
  int racy = 0;
  for (int seed = 0; seed < PROGRAMS; ++seed) {
    const std::string ptx = RandomKernel(seed).text();
    LocalDevice device(ptx);
    emulator::Timeline timeline;
    std::vector<VectorClocks::LinePair> found;
    VectorClocks model;
    struct LaunchStarter : emulator::Observer {
      std::function<void(const emulator::Launch&)> start;
      void on_launch_begin(const emulator::Launch& launch) override { start(launch); }
    } starter;
    emulator::RaceDetector detector(timeline, [&](const emulator::Race& race) {
      const auto& code = timeline.operation(0).program->code;
      found.emplace_back(code[race.earlier.record.instruction].site.line,
                         code[race.later.record.instruction].site.line);
    });
    starter.start = [&](const emulator::Launch& launch) {
      detector.begin({.program = &launch.program, .stream = timeline.default_stream(0)});
    };
    std::vector<emulator::Observer*>& observers = device.device().machine().observers;
    observers.insert(observers.end(), {&starter, &detector, &model});
    device.launch(RandomKernel::BLOCKS, RandomKernel::THREADS, {device.allocate(1024).base});

    INFO("seed ", seed, "\n", ptx);
    // Once a cell has raced its history may be cut short, so not every later race need be found.
    REQUIRE((found.empty() ? 0 : found.front().second) == model.first_racing_line());
    for (const VectorClocks::LinePair& race : found) REQUIRE(model.races().contains(race));
    REQUIRE(verdict_of(device.findings()) != Verdict::Unsupported);
    racy += found.empty() ? 0 : 1;
  }
  CHECK(racy > PROGRAMS / 5);
  CHECK(racy < PROGRAMS * 4 / 5);
}

}  // namespace pmpp::test
