// softmax: two passes over each line, by a warp if the line is contiguous and by one thread if it is not.
#include <cuda_runtime.h>

#include <cfloat>

constexpr int WARP = 32;
constexpr int THREADS = 256;
constexpr unsigned ALL_LANES = 0xffffffff;

// Stands for the sum of exp(x) over some values, as sum * exp(top).
struct ExpSum {
  // Starting from -infinity would compute -inf - -inf, which is NaN, if the first value were -infinity too.
  float top = -FLT_MAX;
  float sum = 0.0f;
};

__device__ ExpSum add(ExpSum seen, float x) {
  const float top = fmaxf(seen.top, x);
  return {top, seen.sum * expf(seen.top - top) + expf(x - top)};
}

// Every lane gets the summary of the whole warp.
__device__ ExpSum warp_merge(ExpSum mine) {
  float top = mine.top;
  for (int step = WARP / 2; step > 0; step /= 2) top = fmaxf(top, __shfl_xor_sync(ALL_LANES, top, step));
  float sum = mine.sum * expf(mine.top - top);
  for (int step = WARP / 2; step > 0; step /= 2) sum += __shfl_xor_sync(ALL_LANES, sum, step);
  return {top, sum};
}

// A team of TEAM neighbouring threads shares each line.
template <int TEAM>
__global__ void softmax(const float* x, float* y, int lines, int dim, int inner) {
  const int line = (blockIdx.x * THREADS + threadIdx.x) / TEAM;
  const int member = threadIdx.x % TEAM;
  if (line >= lines) return;
  const int first = line / inner * dim * inner + line % inner;
  x += first;
  y += first;

  ExpSum total;
  for (int d = member; d < dim; d += TEAM) total = add(total, x[d * inner]);
  if constexpr (TEAM == WARP) total = warp_merge(total);

  // A thread overwrites only elements that it alone reads, so y may be x.
  const float scale = 1.0f / total.sum;
  for (int d = member; d < dim; d += TEAM) y[d * inner] = expf(x[d * inner] - total.top) * scale;
}

template <int TEAM>
void launch(const float* x, float* y, int lines, int dim, int inner) {
  const int blocks = (lines * TEAM + THREADS - 1) / THREADS;
  softmax<TEAM><<<blocks, THREADS>>>(x, y, lines, dim, inner);
}

extern "C" void solve(const float* x, float* y, int outer, int dim, int inner) {
  // Neighbours in memory belong to one line when inner is 1, and to neighbouring lines otherwise.
  if (inner == 1) {
    launch<WARP>(x, y, outer, dim, inner);
  } else {
    launch<1>(x, y, outer * inner, dim, inner);
  }
}
