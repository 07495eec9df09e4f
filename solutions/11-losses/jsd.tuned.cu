// jsd needs two exponentials and a logarithm for every four bytes, so arithmetic limits it as soon as memory does. Here
// each of the three is one special-function instruction, and the rest is kept out of the inner loop: the formula is
// chosen at compile time, and labels and the gradient are looked at once for eight elements.
#include "../common/bf16_pairs.cuh"
#include "../common/exp_log.cuh"
#include "../common/grid_sum.cuh"

constexpr int THREADS = 512;
constexpr int BLOCKS_PER_MULTIPROCESSOR = 64;  // many more than fit at once, so that all finish at about the same time

enum Formula : unsigned char { BETA_ZERO, BETA_BETWEEN, BETA_ONE };

struct Problem {
  const Bf16* log_q;
  const Bf16* log_p;
  const int* labels;
  float* loss;
  float* grad;
  int rows;
  int cols;
  float beta;
  int ignore_index;
};

__device__ float kept_rows;  // A float counts exactly up to 2^24, far more rows than there can be.

__global__ void count_rows(Problem problem) {
  float count = 0.0f;
  for (int row = threadIdx.x; row < problem.rows; row += blockDim.x)
    count += problem.labels[row] != problem.ignore_index;
  count = team_reduce<Sum>(count);
  if (threadIdx.x == 0) kept_rows = count;
}

// One element's share of its row's loss, and the derivative of that by log_q.
struct Term {
  float loss;
  float slope;
};

template <Formula FORMULA>
__device__ Term term(float log_q, float log_p, float beta) {
  const float q = quick_exp(log_q), p = quick_exp(log_p);
  if (FORMULA == BETA_ZERO) return {p * (log_p - log_q), -p};
  if (FORMULA == BETA_ONE) return {q * (log_q - log_p), q * (log_q - log_p + 1.0f)};
  const float p_share = beta * p, q_share = (1.0f - beta) * q;
  const float log_m = quick_log(p_share + q_share);
  const float from_q = q_share * (log_q - log_m);
  return {p_share * (log_p - log_m) + from_q, from_q};
}

template <Formula FORMULA, int WIDTH>
__global__ void __launch_bounds__(THREADS) loss_and_grad(Problem problem) {
  // With no rows to average over, the sum is zero and so is the loss.
  const float scale = 1.0f / (problem.labels == nullptr ? problem.rows : fmaxf(kept_rows, 1.0f));
  float sum = 0.0f;
  for_each_pair<WIDTH>(
      problem.log_q, problem.log_p, problem.rows * problem.cols, [&](auto log_qs, auto log_ps, int first) {
        constexpr int N = decltype(log_qs)::SIZE;
        Term terms[N];
        float pack_sum = 0.0f;
        for (int i = 0; i < N; ++i) {
          terms[i] = term<FORMULA>(log_qs[i], log_ps[i], problem.beta);
          pack_sum += terms[i].loss;
        }
        const bool kept = problem.labels == nullptr || problem.labels[first / problem.cols] != problem.ignore_index;
        if (kept) sum += pack_sum;
        if (problem.grad == nullptr) return;
        float slopes[N];
        for (int i = 0; i < N; ++i) slopes[i] = kept ? terms[i].slope * scale : 0.0f;
        store_floats(&problem.grad[first], slopes);
      });
  grid_sum(sum, problem.loss, scale);
}

template <Formula FORMULA>
void launch(const Problem& problem) {
  // A pack must not straddle two rows, if one may be left out.
  with_pack_width<FULL_PACK<Bf16>>(problem.labels == nullptr ? 0 : problem.cols, [&](auto width) {
    const int wanted = pieces(problem.rows * problem.cols, THREADS * width);
    loss_and_grad<FORMULA, width><<<blocks_for_sum(wanted, BLOCKS_PER_MULTIPROCESSOR), THREADS>>>(problem);
  });
}

extern "C" void solve(const __nv_bfloat16* log_q, const __nv_bfloat16* log_p, const int* labels, float* loss,
                      float* grad, int rows, int cols, float beta, int ignore_index) {
  const Problem problem{log_q, log_p, labels, loss, grad, rows, cols, beta, ignore_index};
  if (labels != nullptr) count_rows<<<1, MAX_THREADS>>>(problem);
  (beta == 0.0f ? launch<BETA_ZERO> : beta == 1.0f ? launch<BETA_ONE> : launch<BETA_BETWEEN>)(problem);
}
