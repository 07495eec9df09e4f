#include "emulator/checks/history.h"

#include <fmt/format.h>

#include "tests/emulator/support/local_device.h"
#include "tests/support/harness.h"

namespace pmpp::test {
namespace {

using emulator::History;

/// For each cell, the block and the lane of each access that it remembers.
std::vector<std::vector<u32>> remembered(History& history, const emulator::Region& region) {
  std::vector<std::vector<u32>> cells;
  const emulator::Shadow& shadow = history.shadow(region);
  for (emulator::Entry list : std::span(shadow.lists(emulator::WEAK_READ), shadow.cells())) {
    cells.emplace_back();
    for (list = history.is_live(list) ? list : 0; list != 0; list = history.rest(list))
      cells.back().push_back(history.record(history.newest(list)).block * 32 + History::lane(history.newest(list)));
  }
  return cells;
}

}  // namespace

TEST_CASE("making room in a history changes no list" * doctest::test_suite("unit")) {
  for (int seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const auto pick = [&](u32 count) { return static_cast<u32>(random.uniform() * count); };
    const emulator::Region region{.size = 64};
    History history;
    for (u32 step = 0; step < 300; ++step) {
      emulator::Shadow& shadow = history.shadow(region);
      shadow.fit(region.size, 4);
      emulator::Entry* lists = shadow.make_lists(emulator::WEAK_READ);
      const emulator::Entry access = history.add({.block = step}) + pick(32);
      lists[pick(16)] = history.prepend(access, random.chance(0.7) ? lists[pick(16)] : 0);
      if (random.chance(0.01)) history.forget();
      if (!random.chance(0.05)) continue;
      const auto before = remembered(history, region);
      REQUIRE(history.make_room());
      REQUIRE((remembered(history, region) == before));
    }
  }
}

TEST_CASE("a race is found across five million accesses") {
  // Each block's one thread stores to 32 words of its own. The first block and the last store to word 0 too.
  constexpr u32 BLOCKS = 160'000;
  std::string body = "mul.wide.u32 %rd1, %r1, 128;\nadd.u64 %rd1, %rd0, %rd1;\nadd.u32 %r2, %r1, 1;\n";
  for (int word = 1; word <= 32; ++word) body += fmt::format("st.global.u32 [%rd1+{}], %r2;\n", 4 * word);
  body += fmt::format("rem.u32 %r3, %r1, {};\nsetp.eq.u32 %p0, %r3, 0;\n@%p0 st.global.u32 [%rd0], %r2;\n", BLOCKS - 1);
  LocalDevice device(kernel_around(body));
  device.launch(BLOCKS, 1, {device.allocate(128 * BLOCKS + 4).base});
  REQUIRE(device.findings().size() == 1);
  CHECK(device.findings()[0].kind == Kind::Race);
  CHECK(device.findings()[0].fails());
}

}  // namespace pmpp::test
