// cross_entropy is limited by memory bandwidth, and the reference reads each row twice, two bytes at a time. Here a row
// is read once, in packs, and waits in registers for its total. A vocabulary does not fit in one block's registers, so
// several blocks each hold a slice, and tell each other their sums.
#include <cuda_bf16.h>

#include "../common/exp_sum.cuh"
#include "../common/prefetch.cuh"
#include "../common/row_packing.cuh"
#include "../common/status_word.cuh"

using Bf16 = __nv_bfloat16;

constexpr int THREADS = 128;  // at most
constexpr int HELD = 8;       // packs for each thread
constexpr int BLOCKS = 8;     // for each multiprocessor, which caps a thread's registers

constexpr unsigned TWO_MINUS_INFINITIES = 0xff80ff80;

struct Job {
  const Bf16* logits;
  const int* labels;
  float* loss;
  Bf16* grad;
  int rows, cols;
  int slices;        // of each row
  Status* statuses;  // one for each block, if there are several slices
  int ahead;         // how far to prefetch, in elements
};

// Merges the summaries of a row's slices. A block waits for later ones too. But blocks start in order, and any GPU has
// room for those of one row, so the earliest unfinished row always has all its blocks running.
__device__ ExpSum::Value merge_slices(ExpSum::Value own, Status* of_row, int slice, int slices) {
  // A maximum came from a bf16, so its lowest bit is free to mark the message as sent.
  if (threadIdx.x == 0) post(&of_row[slice], __float_as_uint(own.top) | 1, own.sum);
  ExpSum::Value total = ExpSum::identity();
  for (int other = threadIdx.x; other < slices; other += blockDim.x) {
    Status status = peek(&of_row[other]);
    while (state_of(status) == EMPTY) status = peek(&of_row[other]);
    total = ExpSum::merge(total, {__uint_as_float(state_of(status) & ~1u), value_of<float>(status)});
  }
  return team_reduce<ExpSum>(total);
}

// A thread's share of a row: COUNT packs of N scores, `stride` apart, from element `first` up to `end`. They stay in
// bf16. Keeping their exponentials would save arithmetic, but only half as much could be on its way through the GPU.
template <int COUNT, int N>
struct Share {
  static constexpr int WORDS = pieces(N, 2);
  int first, end, stride;
  Pack<unsigned, WORDS> held[COUNT];

  __device__ Share(const Bf16* logits, int first_, int end_, int stride_) : first(first_), end(end_), stride(stride_) {
#pragma unroll
    for (int k = 0; k < COUNT; ++k) {
      for (unsigned& word : held[k].items) word = TWO_MINUS_INFINITIES;
      if (first + k * stride >= end) continue;
      const auto pack = load_pack<N>(&logits[first + k * stride]);
      if constexpr (N == 1) {
        held[k][0] = same_bits<unsigned short>(pack);
      } else {
        held[k] = same_bits<Pack<unsigned, WORDS>>(pack);
      }
    }
  }

  // A bf16 is the upper half of a float.
  __device__ float score(int k, int i) const {
    return __uint_as_float(i % 2 == 0 ? held[k][i / 2] << 16 : held[k][i / 2] & 0xffff0000);
  }

  // The same, spelt another way. If the compiler saw that, it would keep all the floats, and run out of registers.
  __device__ float score_again(int k, int i) const {
    return __uint_as_float(__byte_perm(held[k][i / 2], 0, i % 2 == 0 ? 0x1044 : 0x3244));
  }

  __device__ ExpSum::Value add_to(ExpSum::Value seen) const {
#pragma unroll
    for (int k = 0; k < COUNT; ++k) {
      Pack<float, N> scores;
      for (int i = 0; i < N; ++i) scores[i] = score(k, i);
      seen = ExpSum::add(seen, scores);
    }
    return seen;
  }

  // The thread that stores element `target` stores it again, which is cheaper than a test for every element.
  __device__ void store_gradient(Bf16* grad, float top, float scale, int target, float at_target) const {
    bool has_target = false;
#pragma unroll
    for (int k = 0; k < COUNT; ++k) {
      const int at = first + k * stride;
      Pack<Bf16, N> pack;
      for (int i = 0; i < N; ++i) pack[i] = __float2bfloat16(quick_exp(score_again(k, i) - top) * scale);
      if (at < end) store_pack(&grad[at], pack);
      has_target |= static_cast<unsigned>(target - at) < N;
    }
    if (has_target && target < end) grad[target] = __float2bfloat16(at_target);
  }
};

template <int N>
__global__ void __launch_bounds__(THREADS, BLOCKS) loss_and_grad(Job job) {
  const int row = team_row() / job.slices, slice = team_row() % job.slices, lanes = blockDim.x;
  const bool spare = row >= job.rows;  // Spare teams stay for the shuffles.
  const int start = spare ? 0 : row * job.cols, end = spare ? 0 : start + job.cols;
  const int target = spare ? 0 : start + job.labels[row];

  // A row of odd length may start anywhere. Packs cover its aligned middle, and single scores its two ends.
  const Middle columns = middle_of<Packing<N, (N > 1)>>(start, end - start);
  const int middle = start + columns.begin, tail = start + columns.end;
  const int first = middle + slice * HELD * lanes * N;
  const Share<1, 1> left(job.logits, start + threadIdx.x, slice == 0 ? middle : 0, 0);
  const Share<1, 1> right(job.logits, tail + threadIdx.x, slice == 0 ? end : 0, 0);
  const Share<HELD, N> body(job.logits, first + threadIdx.x * N, tail, lanes * N);
  const float label_score = __bfloat162float(job.logits[target]);

  // Keep memory busy through the wait for the other slices.
  if (job.slices > 1) {
    const int last = min(first + HELD * lanes * N, end);
    prefetch_range(job.logits, first + job.ahead, min(last + job.ahead, job.rows * job.cols));
  }

  ExpSum::Value total = team_reduce<ExpSum>(right.add_to(left.add_to(body.add_to(ExpSum::identity()))));
  if (job.slices > 1) total = merge_slices(total, &job.statuses[row * job.slices], slice, job.slices);

  const float scale = 1.0f / total.sum;
  const float at_target = quick_exp(label_score - total.top) * scale - 1.0f;
  body.store_gradient(job.grad, total.top, scale, target, at_target);
  left.store_gradient(job.grad, total.top, scale, target, at_target);
  right.store_gradient(job.grad, total.top, scale, target, at_target);
  if (!spare && slice == 0 && threadIdx.x == 0) job.loss[row] = (total.top - label_score) + logf(total.sum);
}

template <int N>
void launch(Job job) {
  const int packs = job.cols / N;
  job.slices = pieces(packs, THREADS * HELD);
  // A team needs a lane for each score at a row's end.
  const int per_slice = std::max(pieces(packs, job.slices), N * HELD);
  const auto [blocks, block] = team_for_each_row(job.rows * job.slices, per_slice, HELD);
  const auto run = [&job, blocks = blocks, block = block](Status* statuses) {
    job.statuses = statuses;
    loss_and_grad<N><<<blocks, block>>>(job);
  };
  job.slices > 1 ? with_statuses(blocks, run) : run(nullptr);
}

extern "C" void solve(const Bf16* logits, const int* labels, float* loss, Bf16* grad, int rows, int cols) {
  constexpr int WIDE = FULL_PACK<Bf16>;
  const Job job = {logits, labels, loss, grad, rows, cols, 1, nullptr, blocks_ahead(sizeof(Bf16))};
  // Rows too short to give a team a pack for each lane go a score at a time.
  (cols > WIDE * WIDE ? launch<WIDE> : launch<1>)(job);
}
