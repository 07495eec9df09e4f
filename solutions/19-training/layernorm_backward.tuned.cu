// layernorm_backward is limited by memory bandwidth, and the reference reads x three times and dy twice. Here each is
// read once. A team of threads holds one row at a time in its registers, for the sums along it. A thread keeps the same
// columns in every row that it meets, so the sums down them stay in its registers too, until the block's last row.
#include "layernorm_backward_sums.cuh"

constexpr int HELD = 8;                     // columns for each thread
constexpr int THREADS = 512;                // in a block of several teams
constexpr int STRIP_LANES = 64;             // in a team that takes only a strip of each row
constexpr int WIDEST = HELD * MAX_THREADS;  // row that a team can hold

// All that an element needs to know of its row. With z = (x - mean) * scale and g = dy * weight:
struct alignas(16) Row {
  float mean, scale, mean_g, mean_gz;
};

struct Job {
  const float *x, *weight, *dy;
  float *dx, *dweight, *dbias;
  int rows, cols;
  float eps;
  Row* summaries;  // only for rows that are too wide for one team
};

// The sums of c * c, g and g * c, where c = x - mean. The scale is the same for a whole row, so they need not wait for
// it.
using Moments = Pack<float>;

__device__ Row summary_of(float mean, Moments sums, float per_col, float eps) {
  const float scale = rsqrtf(sums[0] * per_col + eps);
  return {mean, scale, sums[1] * per_col, sums[2] * per_col * scale};
}

__device__ void add_element(Moments& sums, float centred, float g) {
  sums[0] += centred * centred;
  sums[1] += g;
  sums[2] += g * centred;
}

// A block for each row that no team can hold. Its second reading of x comes from the cache.
template <int N>
__global__ void __launch_bounds__(THREADS) summarize_rows(Job job) {
  constexpr int BATCH = 8 / N;
  const float *x = job.x + blockIdx.x * job.cols, *dy = job.dy + blockIdx.x * job.cols;
  Pack<float, 1> sum{};
  in_batches<2 * BATCH>(
      threadIdx.x * N, job.cols, THREADS * N, [&](int col) { return load_cached<N>(&x[col]); },
      [&](Pack<float, N> pack, int) {
        for (float value : pack.items) sum[0] += value;
      });
  const float mean = sum_along_row<1>(sum)[0] / job.cols;

  Moments sums{};
  in_batches<BATCH>(
      threadIdx.x * N, job.cols, THREADS * N, [&](int col) { return load_pack<N>(&dy[col]); },
      [&](Pack<float, N> pack, int col) {
        const auto values = load_cached<N>(&x[col]), weights = load_cached<N>(&job.weight[col]);
        for (int i = 0; i < N; ++i) add_element(sums, values[i] - mean, pack[i] * weights[i]);
      });
  sums = sum_along_row<3>(sums);
  if (threadIdx.x == 0) job.summaries[blockIdx.x] = summary_of(mean, sums, 1.0f / job.cols, job.eps);
}

// Unless a team holds the WHOLE row, blockIdx.y says which columns it takes.
template <int N, bool WHOLE>
__global__ void __launch_bounds__(MAX_THREADS) gradients(Job job) {
  constexpr int PACKS = HELD / N;
  const int first_col = WHOLE ? 0 : blockIdx.y * HELD * blockDim.x, step = gridDim.x * blockDim.y;
  const auto column = [=](int k) -> int { return first_col + (k * blockDim.x + threadIdx.x) * N; };
  const float per_col = 1.0f / job.cols;

  Pack<float, N> weight[PACKS], dweight[PACKS] = {}, dbias[PACKS] = {};
#pragma unroll
  for (int k = 0; k < PACKS; ++k)
    weight[k] = column(k) < job.cols ? load_cached<N>(&job.weight[column(k)]) : Pack<float, N>{};

  // Teams past the last row stay for the barriers, and work on zeros.
#pragma unroll 1
  for (int r = team_row(); r - static_cast<int>(threadIdx.y) < job.rows; r += step) {
    const int start = r * job.cols, end = r < job.rows ? job.cols : 0;
    Pack<float, N> x[PACKS] = {}, dy[PACKS] = {};
#pragma unroll
    for (int k = 0; k < PACKS; ++k) {
      if (column(k) < end)
        x[k] = load_pack<N>(&job.x[start + column(k)]), dy[k] = load_pack<N>(&job.dy[start + column(k)]);
    }

    Row row;
    if constexpr (WHOLE) {
      Pack<float, 1> sum{};
#pragma unroll
      for (int i = 0; i < HELD; ++i) sum[0] += x[i / N][i % N];
      const float mean = sum_along_row<1>(sum)[0] / job.cols;
      Moments sums{};
#pragma unroll
      for (int k = 0; k < PACKS; ++k) {
        for (int i = 0; i < N; ++i) add_element(sums, column(k) < end ? x[k][i] - mean : 0.0f, dy[k][i] * weight[k][i]);
      }
      row = summary_of(mean, sum_along_row<3>(sums), per_col, job.eps);
    } else {
      row = job.summaries[min(r, job.rows - 1)];
    }

#pragma unroll
    for (int k = 0; k < PACKS; ++k) {
      Pack<float, N> dx;
      for (int i = 0; i < N; ++i) {
        const float z = (x[k][i] - row.mean) * row.scale;
        dx[i] = (dy[k][i] * weight[k][i] - row.mean_g - z * row.mean_gz) * row.scale;
        dweight[k][i] += dy[k][i] * z;
        dbias[k][i] += dy[k][i];
      }
      if (column(k) < end) store_pack(&job.dx[start + column(k)], dx);
    }
  }

#pragma unroll
  for (int k = 0; k < PACKS; ++k) {
    const int col = first_col + k * blockDim.x * N;
    add_down_columns(dweight[k], job.dweight, col, job.cols);
    add_down_columns(dbias[k], job.dbias, col, job.cols);
  }
}

// One launch, where two memsets would be two.
__global__ void clear_sums(Job job) {
  const int col = blockIdx.x * THREADS + threadIdx.x;
  if (col < job.cols) job.dweight[col] = job.dbias[col] = 0.0f;
}

// Launches no more blocks than can run at once, since each ends with an atomic for each of its columns.
template <int N, bool WHOLE>
void launch_gradients(const Job& job, int lanes) {
  const dim3 block(lanes, std::max(THREADS / lanes, 1));
  const int strips = pieces(job.cols, lanes * HELD);
  int resident = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, gradients<N, WHOLE>, lanes * block.y, 0);
  resident *= gpu_attribute(cudaDevAttrMultiProcessorCount);
  const dim3 grid(std::min(pieces(job.rows, block.y), std::max(resident / strips, 1)), strips);
  gradients<N, WHOLE><<<grid, block>>>(job);
}

extern "C" void solve(const float* x, const float* weight, const float* dy, float* dx, float* dweight, float* dbias,
                      int rows, int cols, float eps) {
  Job job = {x, weight, dy, dx, dweight, dbias, rows, cols, eps, nullptr};
  clear_sums<<<pieces(cols, THREADS), THREADS>>>(job);
  with_pack_width<FULL_PACK<float>>(cols, [&](auto width) {
    if (cols <= WIDEST) return launch_gradients<width, true>(job, team_for_each_row(rows, cols, HELD).block.x);
    cudaMallocAsync(&job.summaries, rows * sizeof(Row), nullptr);
    summarize_rows<width><<<rows, THREADS>>>(job);
    launch_gradients<width, false>(job, STRIP_LANES);
    cudaFreeAsync(job.summaries, nullptr);
  });
}
