// vectorsum is limited by memory bandwidth, and on a short vector by the cost of a launch. So each thread keeps several
// 16-byte loads in flight, and a single launch does everything: its last block collects the sums of the others.
#include "../common/grid_sum.cuh"

constexpr int THREADS = 1024;
constexpr int BATCH = 4;  // loads in flight for each thread
constexpr int BLOCKS_PER_MULTIPROCESSOR = 2;

constexpr int WIDTH = FULL_PACK<float>;

__global__ void __launch_bounds__(THREADS) add_up(const float* x, float* sum, int n) {
  const int thread = blockIdx.x * THREADS + threadIdx.x;
  const int whole = n - n % WIDTH;
  float mine = whole + thread < n ? x[whole + thread] : 0.0f;
  in_batches<BATCH>(
      thread * WIDTH, whole, gridDim.x * THREADS * WIDTH, [=](int i) { return load_pack<WIDTH>(&x[i]); },
      [&](Pack<float> pack, int) { mine += (pack[0] + pack[1]) + (pack[2] + pack[3]); });
  grid_sum(mine, sum);
}

extern "C" void solve(const float* x, float* sum, int n) {
  const int blocks = blocks_for_sum(pieces(n, THREADS * BATCH * WIDTH), BLOCKS_PER_MULTIPROCESSOR);
  add_up<<<blocks, THREADS>>>(x, sum, n);
}
