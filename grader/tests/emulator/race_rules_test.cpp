#include "emulator/checks/race_rules.h"

#include "tests/support/harness.h"

namespace pmpp::test {
namespace {

using emulator::AccessFacts;
using emulator::Order;
using emulator::Rule;
using emulator::Synchronisation;

constexpr AccessFacts LOAD = {.size = 4};
constexpr AccessFacts STORE = {.writes = true, .size = 4};
constexpr AccessFacts SAME_STORE = {.writes = true, .size = 4, .keeps_value = true};
constexpr AccessFacts RELAXED_LOAD = {.strong = true, .size = 4};
constexpr AccessFacts ATOMIC = {.writes = true, .strong = true, .size = 4};
constexpr AccessFacts SAME_ATOMIC = {.writes = true, .strong = true, .size = 4, .keeps_value = true};
constexpr AccessFacts WIDE_ATOMIC = {.writes = true, .strong = true, .size = 8};
constexpr AccessFacts BLOCK_ATOMIC = {.writes = true, .strong = true, .size = 4, .scope = emulator::Scope::Block};
constexpr AccessFacts VOLATILE_LOAD = {.strong = true, .is_volatile = true, .size = 4};
constexpr AccessFacts VOLATILE_STORE = {.writes = true, .strong = true, .is_volatile = true, .size = 4};

/// Where the later access is made, seen from the earlier.
enum class From { SameWarp, OtherWarp, OtherBlock, OtherLaunch };

constexpr Synchronisation NO_ORDER = {};
constexpr Synchronisation ORDERED = {.order = Order::HappensBefore};
constexpr Synchronisation UNFENCED = {.order = Order::IfReaderFenced};
constexpr Synchronisation FLAG_READ = {.after_strong_read = true};
constexpr Synchronisation EQUAL_STORE = {.after_equal_store = true};

struct RuleRow {
  AccessFacts earlier;
  AccessFacts later;
  From from;
  Synchronisation between;
  Rule rule;
};

constexpr RuleRow RULE_ROWS[] = {
    {LOAD, LOAD, From::OtherWarp, NO_ORDER, Rule::NoConflict},
    {VOLATILE_LOAD, VOLATILE_LOAD, From::SameWarp, NO_ORDER, Rule::NoConflict},

    {STORE, LOAD, From::OtherWarp, ORDERED, Rule::HappensBefore},
    {STORE, SAME_STORE, From::OtherBlock, ORDERED, Rule::HappensBefore},
    {VOLATILE_STORE, VOLATILE_LOAD, From::SameWarp, ORDERED, Rule::HappensBefore},

    {ATOMIC, ATOMIC, From::OtherLaunch, NO_ORDER, Rule::MorallyStrong},
    {RELAXED_LOAD, ATOMIC, From::OtherBlock, NO_ORDER, Rule::MorallyStrong},
    {BLOCK_ATOMIC, BLOCK_ATOMIC, From::OtherWarp, NO_ORDER, Rule::MorallyStrong},
    {VOLATILE_STORE, VOLATILE_LOAD, From::OtherWarp, NO_ORDER, Rule::MorallyStrong},
    {ATOMIC, VOLATILE_LOAD, From::SameWarp, NO_ORDER, Rule::MorallyStrong},
    {ATOMIC, WIDE_ATOMIC, From::OtherWarp, NO_ORDER, Rule::DataRace},
    {BLOCK_ATOMIC, ATOMIC, From::OtherBlock, NO_ORDER, Rule::DataRace},
    {ATOMIC, BLOCK_ATOMIC, From::OtherBlock, NO_ORDER, Rule::DataRace},
    {BLOCK_ATOMIC, BLOCK_ATOMIC, From::OtherLaunch, NO_ORDER, Rule::DataRace},
    {ATOMIC, LOAD, From::OtherWarp, NO_ORDER, Rule::DataRace},
    {STORE, ATOMIC, From::OtherWarp, NO_ORDER, Rule::DataRace},

    {ATOMIC, STORE, From::OtherBlock, FLAG_READ, Rule::ObservedFlag},
    {VOLATILE_STORE, LOAD, From::OtherWarp, FLAG_READ, Rule::ObservedFlag},
    {STORE, STORE, From::OtherBlock, FLAG_READ, Rule::DataRace},
    {RELAXED_LOAD, STORE, From::OtherBlock, FLAG_READ, Rule::DataRace},
    {ATOMIC, WIDE_ATOMIC, From::OtherBlock, FLAG_READ, Rule::DataRace},

    {STORE, SAME_STORE, From::OtherBlock, NO_ORDER, Rule::SameValue},
    {LOAD, SAME_STORE, From::OtherWarp, UNFENCED, Rule::SameValue},
    {VOLATILE_LOAD, SAME_STORE, From::SameWarp, NO_ORDER, Rule::SameValue},
    {STORE, LOAD, From::OtherWarp, EQUAL_STORE, Rule::SameValue},
    {STORE, STORE, From::OtherWarp, EQUAL_STORE, Rule::DataRace},
    {ATOMIC, LOAD, From::OtherWarp, EQUAL_STORE, Rule::DataRace},
    {SAME_STORE, LOAD, From::OtherBlock, NO_ORDER, Rule::SameValue},
    {SAME_ATOMIC, LOAD, From::OtherBlock, NO_ORDER, Rule::SameValue},
    {LOAD, SAME_ATOMIC, From::OtherBlock, NO_ORDER, Rule::SameValue},
    {SAME_STORE, STORE, From::OtherBlock, NO_ORDER, Rule::DataRace},
    {SAME_STORE, ATOMIC, From::OtherBlock, NO_ORDER, Rule::DataRace},
    {STORE, SAME_ATOMIC, From::OtherWarp, NO_ORDER, Rule::DataRace},

    {VOLATILE_STORE, VOLATILE_LOAD, From::SameWarp, NO_ORDER, Rule::VolatileInWarp},
    {STORE, VOLATILE_LOAD, From::SameWarp, UNFENCED, Rule::VolatileInWarp},
    {VOLATILE_STORE, LOAD, From::SameWarp, FLAG_READ, Rule::VolatileInWarp},
    {STORE, VOLATILE_LOAD, From::OtherWarp, NO_ORDER, Rule::DataRace},
    {STORE, VOLATILE_LOAD, From::OtherBlock, NO_ORDER, Rule::DataRace},

    {STORE, LOAD, From::OtherBlock, UNFENCED, Rule::UnfencedReader},
    {LOAD, STORE, From::OtherBlock, UNFENCED, Rule::UnfencedReader},

    {STORE, LOAD, From::SameWarp, NO_ORDER, Rule::DataRace},
    {LOAD, STORE, From::OtherWarp, NO_ORDER, Rule::DataRace},
    {STORE, STORE, From::OtherLaunch, NO_ORDER, Rule::DataRace},
};

AccessFacts random_facts(Random& random) {
  const bool strong = random.chance(0.6);
  return {.operation = random.chance(0.1) ? 1U : 0U,
          .block = random.chance(0.3) ? 1U : 0U,
          .warp = random.chance(0.3) ? 1U : 0U,
          .writes = random.chance(0.6),
          .strong = strong,
          .is_volatile = strong && random.chance(0.4),
          .size = random.chance(0.8) ? u8{4} : u8{8},
          .scope = random.chance(0.7) ? emulator::Scope::Device : emulator::Scope::Block};
}

}  // namespace

TEST_CASE("each rule of races applies to its pairs of accesses, and not to their neighbours" *
          doctest::test_suite("unit")) {
  for (const RuleRow& row : RULE_ROWS) {
    AccessFacts later = row.later;
    later.warp = row.from == From::OtherWarp ? 1 : 0;
    later.block = row.from == From::OtherBlock ? 1 : 0;
    later.operation = row.from == From::OtherLaunch ? 1 : 0;
    INFO("row ", &row - RULE_ROWS);
    CHECK(rule_for(row.earlier, later, row.between) == row.rule);
  }
}

TEST_CASE("which of two accesses ran first decides no race, and more order makes none" * doctest::test_suite("unit")) {
  Random random(SEED);
  for (int pair = 0; pair < 2000; ++pair) {
    const AccessFacts a = random_facts(random);
    const AccessFacts b = random_facts(random);
    INFO("pair ", pair);
    REQUIRE(rule_for(a, b, NO_ORDER) == rule_for(b, a, NO_ORDER));
    REQUIRE(rule_for(a, b, UNFENCED) != Rule::DataRace);
    REQUIRE(is_race(rule_for(a, b, UNFENCED)) == is_race(rule_for(a, b, NO_ORDER)));
    REQUIRE(!is_race(rule_for(a, b, ORDERED)));
  }
}

}  // namespace pmpp::test
