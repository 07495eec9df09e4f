#include <fmt/format.h>

#include <numeric>

#include "emulator/ptx/parser.h"
#include "inspect/debug/types.h"
#include "inspect/ranges.h"
#include "inspect/replay/packing.h"
#include "judge/compile/build.h"
#include "tests/support/harness.h"

namespace pmpp::test {

TEST_CASE("boxes hold exactly the elements that they were made from") {
  Random random(SEED);
  for (int round = 0; round < 500; ++round) {
    const inspect::Extents extents = {random.integer(1, 5), random.integer(1, 9), random.integer(1, 9)};
    const Index period = random.integer(1, 7);
    const double noise = random.chance(0.5) ? 0 : 0.2;
    std::vector<s64> elements;
    for (s64 i = 0; i < extents[0] * extents[1] * extents[2]; ++i) {
      if ((i % period == 0) != random.chance(noise)) elements.push_back(i);
    }
    std::vector<s64> held;
    for (const inspect::Box& box : inspect::boxes_of(elements, extents)) {
      for (s64 z = box[0].first; z <= box[0].last; z += box[0].step) {
        for (s64 y = box[1].first; y <= box[1].last; y += box[1].step) {
          for (s64 x = box[2].first; x <= box[2].last; x += box[2].step)
            held.push_back((z * extents[1] + y) * extents[2] + x);
        }
      }
    }
    std::ranges::sort(held);
    REQUIRE(held == elements);
  }
  using Words = std::vector<std::string>;
  CHECK(inspect::ranges_text("b", std::vector<s64>{7, 17, 27}, {3, 10}) == Words{"b[0..2][7]"});
  CHECK(inspect::ranges_text("x", std::vector<s64>{0, 4, 8, 12, 20, 22, 23}, {30}) ==
        Words{"x[0, 4, ..., 12]", "x[20]", "x[22..23]"});
}

TEST_CASE("packed lists unpack to themselves, and even ones are short") {
  Random random(SEED);
  for (int round = 0; round < 2000; ++round) {
    std::vector<u64> values(random.integer(0, 40));
    const u64 step = random.bits() >> random.integer(0, 63);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = i == 0 || random.chance(0.1) ? random.bits() : values[i - 1] + step;
    std::vector<u32> words;
    inspect::pack(values, inspect::Format::U64, words);
    inspect::Unpacker unpacker{words.data()};
    REQUIRE(unpacker.values(values.size(), inspect::Format::U64) == values);
    REQUIRE(unpacker.next == words.data() + words.size());
  }
  std::vector<u32> lanes(32);
  std::iota(lanes.begin(), lanes.end(), 100);
  std::vector<u32> words;
  inspect::pack(lanes, words);
  CHECK(words == std::vector<u32>{1, 32, 100, 1});
}

TEST_CASE("damaged debug information is read as far as it goes") {
  const SourceFile source = read_source(test_file("inspect/plain/vectorsum.cu"));
  const auto built = build({.sources = {source}, .parameters = exercise("vectorsum").parameters, .debug = true});
  const ptx::Module whole =
      ptx::parse("\n.version " + between(read_file(built->binary()), "\n.version ", std::string_view("\0", 1)));
  const auto arrays_in = [](const ptx::Module& module) {
    const inspect::dwarf::Entries entries = inspect::dwarf::read_entries(module);
    std::map<std::string, inspect::Extents> arrays;
    for (const auto& [offset, entry] : entries) {
      const auto array = inspect::Types(entries).as_array(entry);
      if (array && !inspect::Types(entries).parts_of(entry).empty())
        arrays[inspect::text_in(entry, inspect::dwarf::NAME)] = array->extents;
    }
    return arrays;
  };
  CHECK(arrays_in(whole).at("partial") == inspect::Extents{8, 8});
  Random random(SEED);
  for (int round = 0; round < 300; ++round) {
    ptx::Module damaged{.sections = whole.sections};
    std::string& text = damaged.sections[std::array{".debug_info", ".debug_abbrev", ".debug_loc"}[round % 3]];
    for (int change = 0; change < 4; ++change)
      text[random.integer(0, std::ssize(text) - 1)] = "0123456789,+-\"x "[random.integer(0, 15)];
    CHECK_NOTHROW(arrays_in(damaged));
  }
}

}  // namespace pmpp::test
