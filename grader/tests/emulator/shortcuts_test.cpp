// What the emulator does in bulk must give what it would give one step at a time.
#include <fmt/format.h>

#include <algorithm>

#include "tests/emulator/support/local_device.h"
#include "tests/support/harness.h"

namespace pmpp::test {
namespace {

using emulator::ByteState, emulator::Region, emulator::DEFINED, emulator::UNWRITTEN;

constexpr u32 THREADS = 64, BLOCKS = 3, WORDS = 2 * THREADS * BLOCKS;

/// Loads, stores and atomics on rows of global memory and of the tile, with barriers, each on a line of its own.
std::string random_steps(Random& random) {
  std::string steps;
  for (Index line = 2, last = random.integer(2, 7); line <= last; ++line) {
    const Index shift = 4 * std::array<Index, 5>{0, 0, 2, 32, THREADS * BLOCKS}.at(random.integer(0, 4));
    const std::array choices = {fmt::format("ld.global.u32 %r5, [%rd1+{}];", shift),
                                fmt::format("st.global.u32 [%rd1+{}], {};", shift, random.integer(0, 1)),
                                fmt::format("st.global.u32 [%rd1+{}], %r1;", shift),
                                fmt::format("red.global.add.u32 [%rd2+{}], 1;", shift),
                                fmt::format("ld.shared.u32 %r5, [%r4+{}];", shift % 512),
                                fmt::format("st.shared.u32 [%r4+{}], {};", shift % 512, line),
                                std::string("bar.sync 0;")};
    steps += fmt::format(".loc 1 {} 0\n{}\nadd.u32 %r6, %r6, %r5;\n", line, choices.at(random.integer(0, 6)));
  }
  return steps;
}

struct Seen {
  std::vector<std::pair<int, bool>> findings;  ///< a line, and whether it fails
  std::vector<u32> memory;
  std::vector<u64> counts;

  bool operator==(const Seen&) const = default;
};

/// In the twin, neighbouring threads trade places, and every address seems to depend on the block. So no warp takes a
/// row in order, and nothing is known beforehand.
Seen run_twice(const std::string& steps, bool is_twin) {
  const std::string start = fmt::format(R"(and.b32 %r2, %r{}, 0;
xor.b32 %r8, %r0, {};
add.u32 %r9, %r8, %r2;
mad.lo.u32 %r3, %r1, {}, %r9;
mad.wide.u32 %rd1, %r3, 4, %rd0;
mad.wide.u32 %rd2, %r9, 4, %rd0;
mov.u32 %r7, tile;
mad.lo.u32 %r4, %r9, 4, %r7;
mov.u32 %r5, 0;
mov.u32 %r6, 0;
)",
                                        is_twin ? 1 : 0, is_twin ? 1 : 0, THREADS);
  std::string fill;
  for (u32 byte = 0; byte < 1024; byte += 4 * THREADS) fill += fmt::format("st.shared.u32 [%r4+{}], 9;\n", byte);
  const std::string end =
      ".loc 1 20 0\nmad.wide.u32 %rd3, %r3, 4, %rd0;\nst.global.u32 [%rd3+" + std::to_string(4 * WORDS) + "], %r6;\n";
  LocalDevice device(kernel_around(start + fill + "bar.sync 0;\n" + steps + end));
  const Region& data = device.allocate(8 * WORDS);
  for (int launch = 0; launch < 2; ++launch) device.launch(BLOCKS, THREADS, {data.base});

  Seen seen{.memory = {data.data.get<u32>(), data.data.get<u32>() + 2 * WORDS}};
  for (const Finding& finding : device.findings()) {
    for (const Location& place : finding.locations) seen.findings.emplace_back(place.line, finding.fails());
  }
  std::ranges::sort(seen.findings);
  const emulator::Counts counts = device.device().profiler().take().counts;
  for (const auto one : {emulator::LANE_INSTRUCTIONS, emulator::GLOBAL_LOAD_SECTORS, emulator::GLOBAL_STORE_SECTORS,
                         emulator::SHARED_LOAD_WAVEFRONTS})
    seen.counts.push_back(counts[one]);
  return seen;
}

}  // namespace

TEST_CASE("a random kernel that takes rows in order has the findings, counts and results of a twin that does not") {
  int racy = 0;
  constexpr int KERNELS = 400;
  for (int seed = 0; seed < KERNELS; ++seed) {
    Random random(seed);
    const std::string steps = random_steps(random);
    const Seen plain = run_twice(steps, false);
    CHECK_MESSAGE((plain == run_twice(steps, true)), steps);
    racy += plain.findings.empty() ? 0 : 1;
  }
  CHECK(racy > KERNELS / 5);
  CHECK(racy < KERNELS * 4 / 5);
}

TEST_CASE("a region knows each byte's state, in whatever order they are set and copied" * doctest::test_suite("unit")) {
  constexpr Index SIZE = 24;
  for (int seed = 0; seed < 500; ++seed) {
    Random random(seed);
    std::array<Region, 2> regions;
    std::array<std::vector<ByteState>, 2> truths;
    for (Region& region : regions) region.resize(SIZE, true);
    truths.fill(std::vector(SIZE, UNWRITTEN));
    for (int step = 0; step < 12; ++step) {
      const Index to = random.integer(0, 1);
      const Index bytes = random.chance(0.2) ? SIZE : random.integer(0, 8);
      const Index next = std::ranges::count(truths[to], DEFINED);
      const Index offset = std::min(random.chance(0.7) ? next : random.integer(0, SIZE), SIZE - bytes);
      if (random.chance(0.3)) {
        const Index from = random.integer(0, SIZE - bytes);
        regions[to].copy_states(offset, regions[1 - to], from, bytes);
        std::copy_n(truths[1 - to].begin() + from, bytes, truths[to].begin() + offset);
      } else {
        const auto state = static_cast<ByteState>(random.chance(0.6) ? DEFINED : random.integer(0, 2));
        regions[to].set_states(offset, bytes, state);
        std::fill_n(truths[to].begin() + offset, bytes, state);
      }
      std::vector<ByteState> known(SIZE);
      for (Index byte = 0; byte < SIZE; ++byte) known[byte] = regions[to].state(byte);
      REQUIRE((known == truths[to]));
      REQUIRE(regions[to].undefined == SIZE - std::ranges::count(known, DEFINED));
    }
    CHECK(std::ranges::equal(truths[0], std::span(regions[0].states(), SIZE)));
  }
}

}  // namespace pmpp::test
