#include <pmpp/exercise.h>

#include "common/attended.h"
#include "common/rules.h"

using namespace pmpp;

namespace {

/// The first sequence is long, the second has one token, the third fills its cache, and the rest are of any length.
Index length_of(Random& random, Index sequence, Index capacity) {
  if (sequence == 1) return 1;
  return sequence == 2 ? capacity : random.integer(sequence == 0 ? capacity / 2 + 1 : 1, capacity);
}

void trial(Trial& t) {
  const int batch = t.size("batch"), heads = t.size("heads"), kv_heads = t.size("kv_heads");
  const int capacity = t.size("capacity"), dim = t.size("dim"), group = heads / kv_heads;
  const bool full = t.has("full"), stale = t.has("stale");
  const AttentionInputs inputs(t, capacity);
  const auto lengths = t.input<int>("lengths", {batch}, [&](Random& random, Index sequence) {
    return double(full ? capacity : length_of(random, sequence, capacity));
  });
  const auto cache = [&](const char* name, auto element) {
    return t.input<Half>(name, {batch, kv_heads, capacity, dim}, [&](Random& random, Index i) {
      const bool spoilt = stale && i / dim % capacity >= lengths[i / dim / capacity / kv_heads];
      return spoilt ? std::numeric_limits<double>::infinity() : (inputs.*element)(random, i);
    });
  };
  const auto q = t.input<Half>("q", {batch, heads, dim}, std::bind_front(&AttentionInputs::query, inputs));
  const auto k = cache("k", &AttentionInputs::key), v = cache("v", &AttentionInputs::value);
  const auto out = t.output<Half>("out", {batch, heads, dim});
  t.solve(q, k, v, lengths, out, batch, heads, kv_heads, capacity, dim);

  const auto groups = t.tabulate(Index{batch} * kv_heads, [&](Index index) {
    std::vector<Attended> attended;
    attended.reserve(group);
    for (Index member = 0; member < group; ++member)
      attended.emplace_back(inputs, row_of(q, index * group + member, dim));
    for (Index row = 0; row < lengths[index / kv_heads]; ++row) {
      const auto key = row_of(k, index * capacity + row, dim), value = row_of(v, index * capacity + row, dim);
      for (Attended& one : attended) one.add(key, value);
    }
    return attended;
  });
  t.expect(out, [&](Index i) { return groups[i / dim / group][i / dim % group][i % dim]; });
}

std::string broken_rule(const Trial& t) {
  return first_broken({must(t.size("heads") % t.size("kv_heads") == 0, "kv_heads divides heads"),
                       at_most_one(t, {"full", "stale"}), broken_attention_rule(t)});
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string grouped = "batch=1,heads=32,kv_heads=8,capacity=2048,dim=128,full";
  const std::string lone = "batch=1,heads=1,kv_heads=1,capacity=65536,dim=64,full";
  const std::string headline = "batch=1,heads=32,kv_heads=8,capacity=32768,dim=128,full";
  exercise = {
      .chapter = "20-attention",
      .position = 3,
      .summary = "one query for each head against a long cache",
      .parameters =
          "const half* q, const half* k, const half* v, const int* lengths, half* out, int batch, "
          "int heads, int kv_heads, int capacity, int dim",
      .cases = {.required = {"batch=1,heads=1,kv_heads=1,capacity=1,dim=64",
                             "batch=2,heads=4,kv_heads=2,capacity=3,dim=64,stale",
                             "batch=3,heads=6,kv_heads=2,capacity=33,dim=128,peaked",
                             "batch=3,heads=2,kv_heads=2,capacity=67,dim=64,high",
                             "batch=2,heads=2,kv_heads=1,capacity=130,dim=128,low,stale",
                             "batch=1,heads=33,kv_heads=1,capacity=19,dim=64,peaked",
                             "batch=1,heads=1,kv_heads=1,capacity=1025,dim=128,flat,full",
                             "batch=1,heads=1,kv_heads=1,capacity=1100,dim=64,rising,full"},
                .large = {"batch=4,heads=2,kv_heads=1,capacity=4099,dim=64,flat,stale", grouped, lone},
                .gpu = {"batch=256,heads=64,kv_heads=1,capacity=70,dim=64,peaked,stale",
                        "batch=3,heads=12,kv_heads=4,capacity=32771,dim=128,flat",
                        "batch=3,heads=4,kv_heads=2,capacity=131072,dim=128,peaked,stale"},
                .benchmark = {"batch=64,heads=32,kv_heads=8,capacity=2048,dim=128,full", headline},
                .repeating = {"batch", "capacity"}},
      .goals = {{Measure::Parallel, 30000, lone},
                {Measure::OwnKernels, 0, grouped},
                {Measure::Coalesced, 2.5, grouped},
                {Measure::Pace, 220, grouped, headline}},
      .trial = trial,
      .reads_every_input = false,
      .limits = {{"batch", 1, 256},
                 {"heads", 1, 64},
                 {"kv_heads", 1, 64},
                 {"capacity", 1, 131'072},
                 {"dim", 64, 128, 64},
                 {"batch*kv_heads*capacity*dim", 1, 134'217'728}},
      .broken_rule = broken_rule,
  };
}
