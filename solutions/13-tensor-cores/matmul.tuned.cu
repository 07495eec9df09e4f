// matmul, tuned. The tensor cores multiply faster than threads can feed them, so the limit is how seldom they wait.
//
// On Hopper (matmul_hopper.cuh) no thread touches an operand: the Tensor Memory Accelerator (TMA) brings slabs of a and
// b to shared memory several steps ahead, and wgmma reads them there. Pairs of blocks share their loads of a or b, and
// blocks stay resident, so that the next tile's slabs arrive while this one is stored. Other GPUs use cp.async and mma
// (matmul_mma.cuh).
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <algorithm>

#include "matmul_hopper.cuh"
#include "matmul_mma.cuh"

// Costs, in the time that the tensor cores take for one element of c and one slab. They are fitted to an H100's times.
constexpr float LOAD_COST = 32;        // of one row of a slab of a, or one column of b
constexpr float STORE_COST = 2;        // of one element
constexpr float TILE_COST = 8000;      // whatever its size
constexpr float CLUSTER_COST = 64000;  // to start a kernel with clusters

struct Choice {
  float cost;
  void (*launch)(const half*, const half*, half*, int, int, int);
};

// Large tiles load least for each product, but they may hang far over the edge, or leave most multiprocessors idle in
// their last round. Those idle places count by half, since the other blocks then have more of the memory's bandwidth.
template <int M, int N, int DOWN = 1, int ACROSS = 1>
Choice consider(int m, int n, int k) {
  using T = hopper::Tiling<M, N, DOWN, ACROSS>;
  const hopper::Schedule<T> schedule(m, n, k);
  const int room = hopper::resident_clusters<T>();
  const float rounds = (pieces(schedule.jobs, room) + float(schedule.jobs) / room) / 2;
  constexpr int LOADS = M / ACROSS + N / DOWN;
  const float tile = schedule.slabs * (M * N + LOAD_COST * LOADS) + STORE_COST * M * N + TILE_COST;
  return {rounds * tile + (T::CLUSTER > 1 ? CLUSTER_COST : 0), hopper::launch<T>};
}

extern "C" void solve(const half* a, const half* b, half* c, int m, int n, int k) {
  // wgmma exists on Hopper alone: later generations replaced it.
  if (gpu_attribute(cudaDevAttrComputeCapabilityMajor) != 9) return ampere::launch(a, b, c, m, n, k);

  const auto choices = {consider<64, 128>(m, n, k),        consider<128, 64>(m, n, k),
                        consider<128, 128>(m, n, k),       consider<128, 192>(m, n, k),
                        consider<128, 192, 2>(m, n, k),    consider<128, 256>(m, n, k),
                        consider<128, 256, 2>(m, n, k),    consider<192, 128>(m, n, k),
                        consider<192, 128, 1, 2>(m, n, k), consider<192, 192>(m, n, k)};
  std::min(choices, [](Choice x, Choice y) { return x.cost < y.cost; }).launch(a, b, c, m, n, k);
}
