// long_sum on a megabyte is limited by latency: its time is a launch, plus each trip to memory that must wait for
// another. So there is one launch and no memset, and the rows are cut so finely that a thread asks for all its elements
// at once.
#include <cuda_bf16.h>

#include "../common/grid_sum.cuh"

constexpr int THREADS = 256;
constexpr int BATCH = 2;  // loads in flight for each thread
constexpr int BLOCKS_PER_MULTIPROCESSOR = 8;

constexpr int WIDTH = FULL_PACK<__nv_bfloat16>;

__global__ void __launch_bounds__(THREADS) add_rows(const __nv_bfloat16* x, float* out, int cols) {
  const int thread = blockIdx.x * THREADS + threadIdx.x;
  // A row may start and end anywhere. Its whole packs lie between a head and a tail of fewer than WIDTH elements.
  const int start = blockIdx.y * cols, end = start + cols;
  const int body = min(pieces(start, WIDTH) * WIDTH, end), tail = max(end - end % WIDTH, body);

  float mine = 0.0f;
  in_batches<BATCH>(
      body + thread * WIDTH, tail, gridDim.x * THREADS * WIDTH, [=](int i) { return load_pack<WIDTH>(&x[i]); },
      [&](Pack<__nv_bfloat16> pack, int) {
        for (__nv_bfloat16 element : pack.items) mine += __bfloat162float(element);
      });
  if (start + thread < body) mine += __bfloat162float(x[start + thread]);
  if (tail + thread < end) mine += __bfloat162float(x[tail + thread]);
  grid_sum(mine, &out[blockIdx.y]);
}

extern "C" void solve(const __nv_bfloat16* x, float* out, int rows, int cols) {
  const int per_row = blocks_for_sum(pieces(cols, THREADS * BATCH * WIDTH), BLOCKS_PER_MULTIPROCESSOR, rows);
  add_rows<<<dim3(per_row, rows), THREADS>>>(x, out, cols);
}
