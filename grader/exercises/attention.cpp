#include <pmpp/exercise.h>

#include "common/attended.h"

using namespace pmpp;

namespace {

/// In a long sequence, each query is one of a few, drawn at random. One sweep over the keys answers all that are alike.
constexpr int LONG_SEQUENCE = 640, FEW_QUERIES = 29;

void trial(Trial& t) {
  const int heads = t.size("heads"), tokens = t.size("tokens"), dim = t.size("dim");
  const bool causal = t.has("causal");
  const AttentionInputs inputs(t, tokens);
  const Index kinds = tokens < LONG_SEQUENCE ? tokens : FEW_QUERIES;
  std::vector<Index> kind_of(tokens);
  for (Index i = 0; i < tokens; ++i) kind_of[i] = kinds == tokens ? i : t.random().integer(0, kinds - 1);
  std::vector<Half> queries(heads * kinds * dim);
  for (Index i = 0; i < std::ssize(queries); ++i) queries[i] = inputs.query(t.random(), i);

  const Shape shape{heads, tokens, dim};
  const auto q = t.input<Half>("q", shape, [&](Random&, Index i) {
    return queries[(i / dim / tokens * kinds + kind_of[i / dim % tokens]) * dim + i % dim];
  });
  const auto k = t.input<Half>("k", shape, std::bind_front(&AttentionInputs::key, inputs));
  const auto v = t.input<Half>("v", shape, std::bind_front(&AttentionInputs::value, inputs));
  const auto out = t.output<Half>("out", shape);
  t.solve(q, k, v, out, heads, tokens, dim, causal);

  const auto expected = t.tabulate(heads, [&](Index head) {
    std::vector<Attended> attended;
    attended.reserve(kinds);
    for (Index kind = 0; kind < kinds; ++kind)
      attended.emplace_back(inputs, row_of({.data = queries.data()}, head * kinds + kind, dim));
    std::vector<Expected> answers(Index{tokens} * dim);
    Index seen = 0;
    for (Index token = 0; token < tokens; ++token) {
      for (; seen < (causal ? token + 1 : tokens); ++seen) {
        const auto key = row_of(k, head * tokens + seen, dim), value = row_of(v, head * tokens + seen, dim);
        for (Attended& one : attended) one.add(key, value);
      }
      for (Index d = 0; d < dim; ++d) answers[token * dim + d] = attended[kind_of[token]][d];
    }
    return answers;
  });
  t.expect(out, [&](Index i) { return expected[i / dim / tokens][i % (Index{tokens} * dim)]; });
}

double operations(const Trial& t) {
  const double tokens = t.size("tokens"), keys = t.has("causal") ? (tokens + 1) / 2 : tokens;
  return 4 * tokens * keys * t.size("heads") * t.size("dim");
}

}  // namespace

void pmpp_define(Exercise& exercise) {
  const std::string measured = "heads=1,tokens=640,dim=64";
  const CustomMeasure stores = {
      .unit = "bytes stored to global memory for each byte of output",
      .explanation = "Scores that are stored must be loaded again. Use each tile of them while it is on the chip.",
      .figure = [](const Counters& c) { return c("global_store_bytes") / c("output_bytes"); },
      .line_cost = [](const Counters& c) { return c("global_store_bytes"); }};
  exercise = {
      .chapter = "20-attention",
      .position = 2,
      .summary = "softmax attention, with no matrix of scores in memory",
      .parameters =
          "const half* q, const half* k, const half* v, half* out, int heads, int tokens, int dim, bool causal",
      .cases = {.required = {"heads=1,tokens=1,dim=64", "heads=2,tokens=3,dim=128,causal",
                             "heads=3,tokens=17,dim=64,peaked", "heads=1,tokens=19,dim=128,low",
                             "heads=1,tokens=33,dim=64,causal,high", "heads=1,tokens=33,dim=128,flat",
                             "heads=1,tokens=65,dim=64,causal,rising"},
                .large = {"heads=2,tokens=257,dim=64,causal,flat", "heads=1,tokens=259,dim=128,causal,rising",
                          measured},
                .gpu = {"heads=128,tokens=129,dim=128,peaked", "heads=5,tokens=3001,dim=64,causal,peaked",
                        "heads=3,tokens=4099,dim=128,rising", "heads=9,tokens=16383,dim=64,flat"},
                .benchmark = {"heads=32,tokens=1024,dim=128,causal", "heads=32,tokens=4096,dim=128",
                              "heads=32,tokens=16384,dim=64,causal", "heads=32,tokens=4096,dim=64"},
                .repeating = {"heads", "tokens"}},
      .goals = {{Measure::Parallel, 100000, measured},
                {Measure::OwnKernels, 0, measured},
                {Measure::TensorCores, 0.8, measured},
                {.measure = Measure::Custom, .limit = 8, .at = measured, .name = "few stores", .custom = stores},
                {Measure::Pace, 3000, measured, "heads=32,tokens=4096,dim=64"}},
      .trial = trial,
      .operations = operations,
      .limits = {{"heads", 1, 128}, {"tokens", 1, 16'384}, {"dim", 64, 128, 64}, {"heads*tokens", 1, 524'288}},
      .broken_rule = broken_attention_rule,
  };
}
