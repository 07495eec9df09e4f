// kl_div is limited by memory bandwidth, once a term is cheap: it has only four bytes to pay for its logarithm. So
// loads are 16 bytes wide, the logarithm is one instruction, and the kind of term is chosen at compile time.
#include "../common/bf16_pairs.cuh"
#include "../common/exp_log.cuh"
#include "../common/grid_sum.cuh"

constexpr int THREADS = 512;
constexpr int WIDTH = FULL_PACK<Bf16>;
constexpr int BLOCKS_PER_MULTIPROCESSOR = 64;  // many more than fit at once, so that all finish at about the same time

enum Reduction : unsigned char { NONE, SUM, MEAN, BATCH_MEAN };

template <bool LOG_TARGET>
__device__ float term(float log_q, float p) {
  // The floor makes a probability of zero contribute 0, where 0 * log 0 would be NaN.
  return LOG_TARGET ? quick_exp(p) * (p - log_q) : p * (quick_log(fmaxf(p, 1e-10f)) - log_q);
}

template <bool LOG_TARGET>
__global__ void __launch_bounds__(THREADS) write_terms(const Bf16* log_q, const Bf16* p, float* loss, int n) {
  for_each_pair<WIDTH>(log_q, p, n, [&](auto log_qs, auto ps, int first) {
    constexpr int N = decltype(ps)::SIZE;
    float terms[N];
    for (int i = 0; i < N; ++i) terms[i] = term<LOG_TARGET>(log_qs[i], ps[i]);
    store_floats(&loss[first], terms);
  });
}

template <bool LOG_TARGET>
__global__ void __launch_bounds__(THREADS)
    sum_terms(const Bf16* log_q, const Bf16* p, float* loss, int n, float scale) {
  float sum = 0.0f;
  for_each_pair<WIDTH>(log_q, p, n, [&](auto log_qs, auto ps, int) {
    for (int i = 0; i < decltype(ps)::SIZE; ++i) sum += term<LOG_TARGET>(log_qs[i], ps[i]);
  });
  grid_sum(sum, loss, scale);
}

template <bool LOG_TARGET>
void launch(const Bf16* log_q, const Bf16* p, float* loss, int rows, int cols, int reduction) {
  const int n = rows * cols;
  const int divisor = reduction == SUM ? 1 : reduction == MEAN ? n : rows;
  const int blocks = blocks_for_sum(pieces(n, THREADS * WIDTH), BLOCKS_PER_MULTIPROCESSOR);
  if (reduction == NONE) {
    write_terms<LOG_TARGET><<<blocks, THREADS>>>(log_q, p, loss, n);
  } else {
    sum_terms<LOG_TARGET><<<blocks, THREADS>>>(log_q, p, loss, n, 1.0f / divisor);
  }
}

extern "C" void solve(const __nv_bfloat16* log_q, const __nv_bfloat16* p, float* loss, int rows, int cols,
                      bool log_target, int reduction) {
  (log_target ? launch<true> : launch<false>)(log_q, p, loss, rows, cols, reduction);
}
