// spmv_csr, tuned. Think of the matrix as one list of items: each row's entries, and then a mark for its end. Every
// block takes the same number of items, so neither a huge row nor a million empty ones can hold it up. This is the
// merge path of the chapter on sorting.
//
// A small kernel finds each tile's first row, so no block waits for a search. A thread has all its loads in flight at
// once. Only a tile's first and last rows can be shared with other tiles, so only they are cleared and added to.
#include "../common/prefetch.cuh"
#include "../common/team.cuh"

constexpr int THREADS = 256;
constexpr int ITEMS = 8;      // for each thread
constexpr int BLOCKS = 4;     // for each multiprocessor, which caps a thread's registers
constexpr int PATIENCE = 32;  // the most products that a lane adds before its whole warp helps
constexpr int SLOTS = THREADS * ITEMS;
constexpr int TILE = SLOTS - WARP;  // The rest lets loads start on a line of the cache.
constexpr int WAYS = 4;             // into which a step of the search divides the rows

// Sets first_rows[t] to the number of rows that end before tile t, for t from 0 to `tiles`.
__global__ void find_first_rows(const int* row_start, float* y, int* first_rows, int rows, int tiles) {
  const int tile = blockIdx.x * blockDim.x + threadIdx.x, item = tile * TILE;
  if (tile > tiles) return;

  // Each step waits for memory, so it tries several rows at once.
  int row = 0;
  int step = 1;
  while (step * WAYS <= rows) step *= WAYS;
  for (; step > 0; step /= WAYS) {
    int passed = 0;
#pragma unroll
    for (int way = 1; way < WAYS; ++way) {
      const int next = row + way * step;
      passed += (next <= rows) & (row_start[min(next, rows)] + next <= item);
    }
    row += passed * step;
  }
  first_rows[tile] = row;
  // Of the tiles that start in one row, the first clears it.
  if (row < rows && row_start[row] + row > item - TILE) y[row] = 0.0f;
}

// The sum of the products from `begin` up to `end`, for each group of `lanes` neighbours. The whole warp must call it.
__device__ float sum_products(const int* items, int begin, int end, int lanes) {
  float sum = 0.0f;
#pragma unroll 4
  for (int i = begin + (threadIdx.x & (lanes - 1)); i < end; i += lanes) sum += __int_as_float(items[i]);
  return warp_reduce<Sum>(sum, lanes);
}

// The same, but a row that is far longer than its neighbours gets the whole warp.
__device__ float sum_row(const int* items, int begin, int end, int lanes) {
  const bool is_long = end - begin > PATIENCE * lanes;
  float sum = sum_products(items, begin, is_long ? begin : end, lanes);
  unsigned waiting = __ballot_sync(ALL_LANES, is_long && (threadIdx.x & (lanes - 1)) == 0);
  for (; waiting != 0; waiting &= waiting - 1) {
    const int owner = __ffs(waiting) - 1;
    const float whole =
        sum_products(items, __shfl_sync(ALL_LANES, begin, owner), __shfl_sync(ALL_LANES, end, owner), WARP);
    if (threadIdx.x % WARP == owner) sum = whole;
  }
  return sum;
}

__global__ void __launch_bounds__(THREADS, BLOCKS)
    multiply_tiles(const int* row_start, const int* col, const float* value, const float* x, float* y,
                   const int* first_rows, int rows, int nnz) {
  __shared__ int items[SLOTS];  // the bits of the products, and after them where the rows end
  const int first_row = first_rows[blockIdx.x], ended = first_rows[blockIdx.x + 1] - first_row;
  const int own_first = blockIdx.x * TILE - first_row, skipped = own_first % WARP, first = own_first - skipped;
  const int entries = min(skipped + TILE - ended, nnz - first);

  // The matrix is read once, so its lines are marked to leave the cache before those of x.
  int index[ITEMS];
  float factor[ITEMS];
#pragma unroll
  for (int k = 0; k < ITEMS; ++k) {
    const int i = k * THREADS + threadIdx.x;
    index[k] =
        i < entries + ended ? __ldcs(i < entries ? &col[first + i] : &row_start[first_row + 1 + i - entries]) : 0;
    factor[k] = i < entries ? __ldcs(&value[first + i]) : 0.0f;
  }
#pragma unroll
  for (int k = 0; k < ITEMS; ++k) {
    const int i = k * THREADS + threadIdx.x;
    const bool is_entry = i < entries && (k > 0 || i >= skipped);
    index[k] = is_entry ? __float_as_int(factor[k] * __ldg(&x[index[k]])) : index[k] - first;
  }
#pragma unroll
  for (int k = 0; k < ITEMS; ++k) items[k * THREADS + threadIdx.x] = index[k];
  __syncthreads();  // A row's products, and its end, were written by other threads.

  // The fewer rows a tile has, the more lanes each gets. The last row is the one that does not end here.
  const int shift = min(max(__clz(ended) - __clz(THREADS - 1), 0), 5), lanes = 1 << shift;
  const int* const ends = &items[entries];
  for (int thread = threadIdx.x; (thread & -WARP) >> shift <= ended; thread += THREADS) {
    const int r = thread >> shift;
    const int begin = r > ended ? entries : r > 0 ? ends[r - 1] : skipped, end = r < ended ? ends[r] : entries;
    const float sum = sum_row(items, begin, end, lanes);
    if ((thread & (lanes - 1)) != 0 || r > ended || first_row + r == rows) continue;
    if (r == 0 || r == ended) {
      atomicAdd(&y[first_row + r], sum);
    } else {
      y[first_row + r] = sum;
    }
  }
}

extern "C" void solve(const int* row_start, const int* col, const float* value, const float* x, float* y, int rows,
                      int /*cols*/, int nnz) {
  const int tiles = pieces(rows + nnz, TILE);
  int* first_rows;
  cudaMallocAsync(&first_rows, (tiles + 1) * sizeof(int), nullptr);
  find_first_rows<<<pieces(tiles + 1, THREADS), THREADS>>>(row_start, y, first_rows, rows, tiles);
  multiply_tiles<<<tiles, THREADS>>>(row_start, col, value, x, y, first_rows, rows, nnz);
  cudaFreeAsync(first_rows, nullptr);
}
