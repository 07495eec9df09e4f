// vectorsum is limited by memory bandwidth, and on a short vector by the cost of a launch. So each thread keeps several
// 16-byte loads in flight, and a single launch does everything: it clears the sum while the first loads are on the way.
#include "../common/clear_once.cuh"

constexpr int THREADS = 1024, LOADERS = THREADS - WARP;
constexpr int BATCH = 3;  // loads in flight for each thread
constexpr int BLOCKS_PER_MULTIPROCESSOR = 2;

constexpr int WIDTH = FULL_PACK<float>;

__device__ float add_share(const float* x, int n) {
  const int thread = blockIdx.x * LOADERS + threadIdx.x;
  const int whole = n - n % WIDTH;
  float mine = whole + thread < n ? x[whole + thread] : 0.0f;
  in_batches<BATCH>(
      thread * WIDTH, whole, gridDim.x * LOADERS * WIDTH, [=](int i) { return load_streaming<WIDTH>(&x[i]); },
      [&](Pack<float> pack, int) { mine += (pack[0] + pack[1]) + (pack[2] + pack[3]); });
  return mine;
}

__global__ void __launch_bounds__(THREADS) add_up(const float* x, float* sum, int n) {
  if (is_doorkeeper()) clear_once(sum, 1);
  const float total = team_reduce<Sum>(is_doorkeeper() ? 0.0f : add_share(x, n));
  if (threadIdx.x == 0) atomicAdd(sum, total);
}

extern "C" void solve(const float* x, float* sum, int n) {
  const int most = BLOCKS_PER_MULTIPROCESSOR * gpu_attribute(cudaDevAttrMultiProcessorCount);
  add_up<<<std::min(pieces(n, LOADERS * BATCH * WIDTH), most), THREADS>>>(x, sum, n);
}
