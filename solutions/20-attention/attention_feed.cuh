// The producer's half of attention on Hopper. One thread of each block takes job after job, and has TMA bring its
// queries, keys and values to rings in shared memory.
#pragma once

#include <algorithm>

#include "../common/wgmma.cuh"
#include "attention_rows.cuh"

namespace hopper {

constexpr int WARPGROUP = 4 * WARP;
constexpr int RING_BYTES = 224 * 1024;  // for both rings
constexpr int MOST_STAGES = 4;
constexpr int BAND = 32;  // heads; see Schedule::job

/// A block has GROUPS warpgroups with 64 queries each, which take KEYS keys at a step.
template <int DIM_, int GROUPS_, int KEYS_>
struct Tiling {
  static constexpr int DIM = DIM_, GROUPS = GROUPS_, KEYS = KEYS_;
  static constexpr int QUERIES = GROUPS * WGMMA_M, CONSUMERS = GROUPS * WARPGROUP, THREADS = CONSUMERS + WARPGROUP;
  /// Two warpgroups have registers to spare for their queries. Otherwise those stay in shared memory for the whole job,
  /// and the next job's need a place beside them.
  static constexpr bool HOLDS_QUERIES = GROUPS == 2;
  static constexpr int QUERY_STAGES = HOLDS_QUERIES ? 1 : 2;
  static constexpr int RING_ROWS = RING_BYTES / (DIM * sizeof(half));
  static constexpr int STAGES = std::min((RING_ROWS - QUERY_STAGES * QUERIES) / (2 * KEYS), MOST_STAGES);
};

/// One block's queries of one head, and how many tiles of keys they see. With no tiles, it is no job.
struct Job {
  int head, first_query, tiles;
};

template <class T>
struct Schedule {
  Sequence sequence;
  int heads, per_head, jobs;

  Schedule(Sequence all, int head_count)
      : sequence(all), heads(head_count), per_head(pieces(all.tokens, T::QUERIES)), jobs(heads * per_head) {}

  /// Blocks that work on one head share its keys in the L2 cache, so jobs go head by head. But causal jobs differ in
  /// length, and the last should be short. So they go from long to short through a band of heads. Counting from the
  /// end makes the last band a whole one.
  __device__ Job job(int index) const {
    if (index >= jobs) return {};
    const int band = sequence.causal ? BAND : 1, to_come = jobs - 1 - index;
    const int first_head = to_come / (band * per_head) * band, within = to_come % (band * per_head);
    const int width = min(band, heads - first_head), first_query = within / width * T::QUERIES;
    return {first_head + within % width, first_query, pieces(sequence.keys_of(first_query + T::QUERIES - 1), T::KEYS)};
  }
};

/// Item number n passes through stage n % STAGES.
template <class Item, int STAGES>
struct Ring {
  Item items[STAGES];
  Barrier filled[STAGES], emptied[STAGES];

  __device__ void init(int consumer_warps) {
    for (int i = 0; i < STAGES; ++i) init_barrier(filled[i], 1), init_barrier(emptied[i], consumer_warps);
  }
  __device__ Item& await_room(unsigned n) {
    wait_for_phase(emptied[n % STAGES], n / STAGES % 2 ^ 1);
    return items[n % STAGES];
  }
  __device__ Barrier& expect(unsigned n, int bytes) {
    arrive_expecting(filled[n % STAGES], bytes);
    return filled[n % STAGES];
  }
  __device__ const Item& await(unsigned n) {
    wait_for_phase(filled[n % STAGES], n / STAGES % 2);
    return items[n % STAGES];
  }
  __device__ void release(unsigned n) {
    if (threadIdx.x % WARP == 0) arrive(emptied[n % STAGES]);
  }
};

template <int ROWS, int DIM>
struct alignas(SWIZZLE_BYTES) Boxes {
  half boxes[DIM / BOX_COLS][ROWS][BOX_COLS];

  /// Rows beyond a head's last are the next head's, or zeros. Either way they are finite, and get no weight.
  __device__ void load(const CUtensorMap& map, int top, Barrier& barrier) {
#pragma unroll
    for (int i = 0; i < DIM / BOX_COLS; ++i) load_box<1>(boxes[i][0], map, top, i * BOX_COLS, barrier);
  }
};

template <class T>
struct Shared {
  /// What one step multiplies: the values of one tile, and the keys of the next.
  struct Step {
    Boxes<T::KEYS, T::DIM> values, keys;
  };
  Ring<Step, T::STAGES> steps;
  Ring<Boxes<T::QUERIES, T::DIM>, T::QUERY_STAGES> queries;
  Job jobs[2];  // that the queries belong to
};

/// Counts the jobs that have been started. Each launch leaves it at 0, so launches must not overlap.
static __device__ unsigned jobs_taken;

/// Keys go from last to first, so a job's first tiles are the ones that need a mask.
template <class T>
__device__ void produce(Shared<T>& shared, const CUtensorMap& q, const CUtensorMap& k, const CUtensorMap& v,
                        Schedule<T> schedule) {
  constexpr int NONE = -1;
  int values_top = NONE;
  unsigned steps = 0;
  const auto send_step = [&](int keys_top) {
    auto& step = shared.steps.await_room(steps);
    Barrier& filled = shared.steps.expect(steps++, ((values_top != NONE) + (keys_top != NONE)) * sizeof(step.keys));
    if (values_top != NONE) step.values.load(v, values_top, filled);
    if (keys_top != NONE) step.keys.load(k, keys_top, filled);
    values_top = keys_top;
  };

  for (unsigned round = 0, index = blockIdx.x;; ++round) {
    const Job job = schedule.job(index);
    const int top = job.head * schedule.sequence.tokens;
    auto& queries = shared.queries.await_room(round);
    shared.jobs[round % 2] = job;
    Barrier& filled = shared.queries.expect(round, job.tiles > 0 ? sizeof(queries) : 0);
    if (job.tiles == 0) break;
    queries.load(q, top + job.first_query, filled);
#pragma unroll 1
    for (int tile = job.tiles - 1; tile >= 0; --tile) send_step(top + tile * T::KEYS);
    index = gridDim.x + atomicInc(&jobs_taken, schedule.jobs - 1);
  }
  send_step(NONE);
}

}  // namespace hopper
