// Attention for Hopper. An exponential takes as long as 256 operations on the tensor cores, and a score needs only 256
// or 512 of those, so the two must overlap. The warpgroups take turns: while one has its products on the tensor cores,
// the others turn scores into weights.
#pragma once

#include "../common/mma.cuh"
#include "attention_feed.cuh"

namespace hopper {

constexpr int REGISTERS = 65536;  // of a multiprocessor
constexpr int PRODUCER_REGISTERS = 24;

/// The shuffle shows the compiler that all lanes agree, so it keeps wgmma's descriptors in the warp's own registers.
__device__ inline int agreed(int value) { return __shfl_sync(ALL_LANES, value, 0); }

/// The registers that each consumer can have once the producer's warpgroup has given up its own. They come in eights.
template <class T>
__host__ __device__ constexpr int consumer_registers() {
  const int of_block = REGISTERS / T::THREADS / 8 * 8 * T::THREADS;
  return (of_block - PRODUCER_REGISTERS * WARPGROUP) / T::CONSUMERS / 8 * 8;
}

/// What one thread of a warpgroup that multiplies keeps in its registers.
template <class T>
struct Consumer {
  Shared<T>& shared;
  int warp;
  unsigned steps = 0;
  uint64_t queries = 0;                  // their place in shared memory
  unsigned held[T::DIM / SIDE][4] = {};  // or the queries themselves
  float scores[T::KEYS / 2] = {}, sums[T::DIM / 2] = {};
  unsigned weights[T::KEYS / 4] = {};

  // Each warpgroup has a barrier, at which it meets the one before it. Barrier 0 is that of __syncthreads.
  __device__ void await_turn() const {
    asm volatile("bar.sync %0, %1;" ::"r"(1 + warp / 4), "n"(2 * WARPGROUP) : "memory");
  }
  __device__ void pass_turn() const {
    asm volatile("bar.arrive %0, %1;" ::"r"(1 + (warp / 4 + 1) % T::GROUPS), "n"(2 * WARPGROUP) : "memory");
  }

  __device__ Job await_job(unsigned round) {
    const auto& boxes = shared.queries.await(round).boxes;
    queries = describe_operand(boxes[0][warp / 4 * WGMMA_M], 0);
    if constexpr (T::HOLDS_QUERIES) {
      const int lane = threadIdx.x % WARP, row = warp * SIDE + lane % SIDE;
#pragma unroll
      for (int d = 0; d < T::DIM; d += SIDE) {
        const int chunk = (d % BOX_COLS / 8 + lane / SIDE) ^ lane % 8;  // where the swizzle has put it
        load_fragment(held[d / SIDE], &boxes[d / BOX_COLS][row][chunk * 8]);
      }
    }
    const Job job = shared.jobs[round % 2];
    return {agreed(job.head), agreed(job.first_query), agreed(job.tiles)};
  }

  __device__ void start_sums(uint64_t values) {
    open_wgmma_group();
#pragma unroll
    for (int key = 0; key < T::KEYS; key += WGMMA_K)
      wgmma<T::DIM>(sums, &weights[key / 4], move_operand(values, key * BOX_COLS), true);
    close_wgmma_group();
  }

  __device__ void start_scores(uint64_t keys) {
    open_wgmma_group();
#pragma unroll
    for (int d = 0; d < T::DIM; d += WGMMA_K) {
      const int box = d / BOX_COLS * BOX_COLS, col = d % BOX_COLS;
      const uint64_t right = move_operand(keys, box * T::KEYS + col);
      if constexpr (T::HOLDS_QUERIES) {
        wgmma<T::KEYS, true>(scores, held[d / SIDE], right, d > 0);
      } else {
        wgmma<T::KEYS, true>(scores, move_operand(queries, box * T::QUERIES + col), right, d > 0);
      }
    }
    close_wgmma_group();
  }

  /// Adds the weights times their values to the sums, and computes the next scores.
  __device__ void multiply(bool has_values, bool has_keys) {
    const auto& step = shared.steps.await(steps);
    const uint64_t values = describe_operand(step.values.boxes[0][0], sizeof(step.values.boxes[0]));
    const uint64_t keys = describe_operand(step.keys.boxes[0][0], 0);
    await_turn();
    if (has_values) start_sums(values);
    if (has_keys) start_scores(keys);
    pass_turn();
    wait_for_wgmma_groups<0>();
    hold_until_here(scores), hold_until_here(sums);
    shared.steps.release(steps++);
  }

  /// One job's last values share a step with the next job's first keys, so the turns go on without a break.
  __device__ void run(half* out, Sequence sequence) {
    if (warp / 4 == T::GROUPS - 1) pass_turn();
    TileSoftmax<T::DIM> softmax;
    Job job = {};
    for (unsigned round = 0;; ++round) {
      const Job next = await_job(round);
      multiply(round > 0, next.tiles > 0);
      if (T::HOLDS_QUERIES) shared.queries.release(round);
      if (round > 0)
        store_means<T::DIM>(sums, softmax, out + job.head * sequence.tokens * T::DIM, job.first_query + warp * SIDE,
                            sequence.tokens);
      if (next.tiles == 0) return;

      job = next, softmax = {};
#pragma unroll
      for (int i = 0; i < T::DIM / 2; ++i) sums[i] = 0.0f;
#pragma unroll 1
      for (int tile = job.tiles - 1;; --tile) {
        sequence.mask(scores, job.first_query + warp * SIDE, tile * T::KEYS);
        if (softmax.weigh(scores, weights, tile == job.tiles - 1)) softmax.rescale(sums);
        if (tile == 0) break;
        multiply(true, true);
      }
      if (!T::HOLDS_QUERIES) shared.queries.release(round);
    }
  }
};

template <class T>
__global__ void __launch_bounds__(T::THREADS, 1)
    attend(const __grid_constant__ CUtensorMap q, const __grid_constant__ CUtensorMap k,
           const __grid_constant__ CUtensorMap v, half* out, Schedule<T> schedule) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  extern __shared__ __align__(SWIZZLE_BYTES) char memory[];
  auto& shared = *reinterpret_cast<Shared<T>*>(memory);
  if (threadIdx.x == T::CONSUMERS) prefetch_description(q), prefetch_description(k), prefetch_description(v);
  if (threadIdx.x == 0) shared.steps.init(T::CONSUMERS / WARP), shared.queries.init(T::CONSUMERS / WARP);
  publish_barriers<1>();

  const int warp = agreed(threadIdx.x / WARP);
  if (warp < T::CONSUMERS / WARP) {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(consumer_registers<T>()));
    Consumer<T>{shared, warp}.run(out, schedule.sequence);
  } else {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(PRODUCER_REGISTERS));
    if (threadIdx.x == T::CONSUMERS) produce(shared, q, k, v, schedule);
  }
#else
  __trap();  // On Hopper, build with -gencode=arch=compute_90a,code=sm_90a.
#endif
}

template <class T>
void launch(const half* q, const half* k, const half* v, half* out, int heads, Sequence sequence) {
  static_assert(sizeof(Shared<T>) <= 227 * 1024);
  const Schedule<T> schedule(sequence, heads);
  const int rows = heads * sequence.tokens,
            blocks = std::min(schedule.jobs, gpu_attribute(cudaDevAttrMultiProcessorCount));
  allow_shared_bytes(attend<T>, sizeof(Shared<T>));
  attend<T><<<blocks, T::THREADS, sizeof(Shared<T>)>>>(describe_matrix(q, rows, T::DIM, T::QUERIES),
                                                       describe_matrix(k, rows, T::DIM, T::KEYS),
                                                       describe_matrix(v, rows, T::DIM, T::KEYS), out, schedule);
}

}  // namespace hopper
