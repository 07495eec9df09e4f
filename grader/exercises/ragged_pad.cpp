#include <pmpp/exercise.h>

#include <algorithm>

#include "common/rules.h"

using namespace pmpp;

namespace {

constexpr Index MOST_SLOTS = 100'000'000;

/// Lists have up to `longest` elements, except that with `lopsided` one has a million. They are cut short where the
/// padded lists would outgrow MOST_SLOTS.
Array<Index> make_offsets(Trial& t, Index lists) {
  const auto offsets = t.input<Index>("offsets", {lists + 1});
  Random& random = t.random();
  const Index longest = t.size("longest"), target = t.size("target");
  Index spare = std::max<Index>(MOST_SLOTS - lists * target, 0);
  const Index huge = t.has("lopsided") ? lists / 3 : -1;
  if (t.has("sliced")) offsets[0] = random.integer(1, 1000);
  if (t.has("far")) offsets[0] = random.integer(Index{1} << 33, Index{1} << 39);
  for (Index list = 0; list < lists; ++list) {
    const Index length = std::min<Index>(list == huge ? 1048583 : random.integer(0, longest), target + spare);
    spare -= std::max<Index>(length - target, 0);
    offsets[list + 1] = offsets[list] + length;
  }
  return offsets;
}

void trial(Trial& t) {
  const int lists = t.size("lists"), target = t.size("target");
  const auto offsets = make_offsets(t, lists);
  const auto length = [&](Index list) { return offsets[list + 1] - offsets[list]; };
  Index slots = 0;
  for (Index list = 0; list < lists; ++list) slots += std::max<Index>(length(list), target);
  const auto padded_offsets = t.output<Index>("padded_offsets", {lists + 1});
  const auto index = t.output<Index>("index", {slots});
  t.solve(offsets, padded_offsets, index, lists, target);
  std::vector<Index> padded = {0}, positions;
  positions.reserve(slots);
  for (Index list = 0; list < lists; ++list) {
    for (Index at = offsets[list]; at < offsets[list + 1]; ++at) positions.push_back(at);
    padded.push_back(padded.back() + std::max<Index>(length(list), target));
    positions.resize(padded.back(), -1);
  }
  t.expect(padded_offsets, [&](Index i) { return exactly(static_cast<double>(padded[i])); });
  t.expect(index, [&](Index i) { return exactly(static_cast<double>(positions[i])); });
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  exercise = {
      .chapter = "12-ragged",
      .position = 1,
      .summary = "pad lists of any length to a target",
      .parameters = "const int64_t* offsets, int64_t* padded_offsets, int64_t* index, int lists, int target",
      .cases = {.required = {"lists=1,longest=2,target=3", "lists=7,longest=5,target=3", "lists=5,longest=0,target=2",
                             "lists=3,longest=0,target=0", "lists=33,longest=6,target=3,sliced",
                             "lists=67,longest=2,target=0,sliced", "lists=67,longest=6,target=3,far",
                             "lists=257,longest=9,target=4", "lists=1024,longest=4,target=2",
                             "lists=1025,longest=4,target=2,sliced", "lists=9,longest=3000,target=1100",
                             "lists=8209,longest=1,target=0"},
                .large = {"lists=100003,longest=6,target=3", "lists=32768,longest=24,target=16",
                          "lists=15,longest=6,target=3,lopsided", "lists=1051003,longest=1,target=0"},
                .gpu = {"lists=4194304,longest=9,target=5,lopsided,far"},
                .benchmark = {"lists=4194304,longest=24,target=16"},
                .repeating = {"lists"}},
      .goals = {{Measure::Parallel, 150000, "lists=100003,longest=6,target=3"},
                {Measure::OwnKernels, 0, "lists=100003,longest=6,target=3"},
                {Measure::Balanced, 7500, "lists=15,longest=6,target=3,lopsided"},
                {Measure::Pace, 3300, "lists=32768,longest=24,target=16", "lists=4194304,longest=24,target=16"}},
      .trial = trial,
      .limits = {{"lists", 1, 4'194'304},
                 {"longest", 0, MOST_SLOTS},
                 {"target", 0, 1100},
                 {"lists*target", 0, MOST_SLOTS}},
      .broken_rule = [](const Trial& t) { return at_most_one(t, {"sliced", "far"}); },
  };
}
