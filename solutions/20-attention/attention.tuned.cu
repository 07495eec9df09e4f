// attention, tuned. Scores stay in the registers where the tensor cores leave them, and become weights there. Most
// tiles need no maximum (../common/tile_softmax.cuh), which leaves a multiply-add, an exponential and an addition for
// each score.
//
// On Hopper, one thread has TMA fetch the tiles (attention_feed.cuh), and warpgroups take turns at wgmma, so that one's
// products run during the others' exponentials (attention_hopper.cuh). Other GPUs use cp.async and mma
// (attention_mma.cuh).
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <initializer_list>

#include "attention_hopper.cuh"
#include "attention_mma.cuh"

using hopper::Tiling;

constexpr int JOB_OVERHEAD = 128;  // what a job costs whatever its length, counted in keys

struct Choice {
  float cost;
  void (*launch)(const half*, const half*, const half*, half*, int, Sequence);
};

// More warpgroups hide each other's waits better, but their larger jobs may leave multiprocessors idle at the end. This
// estimates the scores of the busiest block, and weighs them by the tiling's measured `slowness`.
template <class T>
Choice consider(int heads, Sequence sequence, float slowness) {
  const int jobs = hopper::Schedule<T>(sequence, heads).jobs, blocks = gpu_attribute(cudaDevAttrMultiProcessorCount);
  const int longest = pieces(sequence.tokens, T::KEYS) * T::KEYS + JOB_OVERHEAD;
  const int mean = (longest + T::QUERIES + JOB_OVERHEAD) / 2;  // of causal jobs, whose short ones fill the gaps
  const int keys = sequence.causal ? std::max(longest, jobs * mean / blocks) : pieces(jobs, blocks) * longest;
  return {slowness * T::QUERIES * keys, hopper::launch<T>};
}

Choice cheapest(std::initializer_list<Choice> choices) {
  return std::min(choices, [](Choice x, Choice y) { return x.cost < y.cost; });
}

extern "C" void solve(const half* q, const half* k, const half* v, half* out, int heads, int tokens, int dim,
                      bool causal) {
  const Sequence sequence = {tokens, causal};
  // wgmma exists on Hopper alone: later generations replaced it.
  if (gpu_attribute(cudaDevAttrComputeCapabilityMajor) != 9)
    return (dim == 64 ? ampere::launch<64> : ampere::launch<128>)(q, k, v, out, heads, sequence);

  const Choice best = dim == 64 ? cheapest({consider<Tiling<64, 2, 128>>(heads, sequence, 1.18f),
                                            consider<Tiling<64, 3, 128>>(heads, sequence, 1.0f),
                                            consider<Tiling<64, 4, 64>>(heads, sequence, 1.01f)})
                                : cheapest({consider<Tiling<128, 2, 128>>(heads, sequence, 1.06f),
                                            consider<Tiling<128, 3, 64>>(heads, sequence, 1.0f)});
  best.launch(q, k, v, out, heads, sequence);
}
