/// @file
/// Softmax along strided lines of any length and alignment, an element at a time.
///
/// A block is blockDim.x lines across, blockDim.y threads down each, and blockDim.z such groups. Where there are few
/// lines between one element and the next, a group is exactly that wide, so that its warps read contiguous memory.
#pragma once

#include "exp_sum.cuh"
#include "team.cuh"

/// The index of a line's first element.
__device__ inline int line_start(int line, int dim, int inner) { return line / inner * dim * inner + line % inner; }

namespace any_columns {

constexpr int THREADS = 256;  // in a block, unless its lines need more
constexpr int MOST_GROUPS = 64;
constexpr int FEW = 4, MANY = 16;  // elements for each thread
constexpr int BATCH = 8;           // loads in flight, where lines are too long to hold
constexpr int PART_THREADS = 512;
constexpr int BLOCKS_PER_MULTIPROCESSOR = 4;

struct Lines {
  int count, dim, inner;

  __device__ int own() const { return (blockIdx.x * blockDim.z + threadIdx.z) * blockDim.x + threadIdx.x; }
  __device__ int start() const { return own() < count ? line_start(own(), dim, inner) : 0; }
  /// Spare threads have empty lines, and stay for the barriers.
  __device__ int length() const { return own() < count ? dim : 0; }
};

/// Gives each thread the summary of all those down its line. The whole block must call it, once.
__device__ inline ExpSum::Value merge_down(ExpSum::Value own) {
  constexpr int FAN = 8;
  __shared__ ExpSum::Value summaries[MAX_THREADS];
  ExpSum::Value* const line = &summaries[threadIdx.z * blockDim.y * blockDim.x + threadIdx.x];
  const int y = threadIdx.y;
  for (int left = blockDim.y; left > 1;) {
    const int next = pieces(left, FAN);
    if (y >= next && y < left) line[y * blockDim.x] = own;
    __syncthreads();  // Those that stay take in the summaries of those that drop out.
    for (int other = y + next; y < next && other < left; other += next)
      own = ExpSum::merge(own, line[other * blockDim.x]);
    left = next;
  }
  if (blockDim.y == 1) return own;
  if (y == 0) line[0] = own;
  __syncthreads();  // No thread may read the total before it is written.
  return line[0];
}

/// For lines that a block can hold. A thread overwrites only what it alone reads, so y may be x.
template <class T, int HELD>
__global__ void __launch_bounds__(MAX_THREADS) whole_lines(const T* x, T* y, Lines lines) {
  const int first = lines.start() + threadIdx.y * lines.inner, step = blockDim.y * lines.inner;
  const int mine = (lines.length() + blockDim.y - 1 - threadIdx.y) / blockDim.y;
  T loaded[HELD];
#pragma unroll
  for (int k = 0; k < HELD; ++k) loaded[k] = k < mine ? x[first + k * step] : T(-INFINITY);

  ExpSum::Value own = ExpSum::identity();
  float powers[HELD];
#pragma unroll
  for (int k = 0; k < HELD; ++k) own.top = fmaxf(own.top, loaded[k]);
#pragma unroll
  for (int k = 0; k < HELD; ++k) own.sum += powers[k] = quick_exp(static_cast<float>(loaded[k]) - own.top);

  const ExpSum::Value total = merge_down(own);
  const float scale = __fdividef(quick_exp(own.top - total.top), total.sum);
#pragma unroll
  for (int k = 0; k < HELD; ++k) {
    if (k < mine) y[first + k * step] = powers[k] * scale;
  }
}

/// Longer lines are read twice, by gridDim.y blocks each.
template <class T>
__global__ void __launch_bounds__(PART_THREADS) summarize_parts(const T* x, ExpSum::Value* parts, Lines lines) {
  const int start = lines.start(), end = lines.length(), step = gridDim.y * blockDim.y;
  ExpSum::Value own = ExpSum::identity();
#pragma unroll 1
  for (int d = blockIdx.y * blockDim.y + threadIdx.y; d < end; d += BATCH * step) {
    T loaded[BATCH];
    Pack<float, BATCH> values;
    for (int k = 0; k < BATCH; ++k)
      loaded[k] = d + k * step < end ? x[start + (d + k * step) * lines.inner] : T(-INFINITY);
    for (int k = 0; k < BATCH; ++k) values[k] = loaded[k];
    own = ExpSum::add(own, values);
  }
  own = merge_down(own);
  if (threadIdx.y == 0 && end > 0) parts[blockIdx.y * lines.count + lines.own()] = own;
}

/// It goes backwards, since the end of the first reading is what the L2 cache still holds.
template <class T>
__global__ void __launch_bounds__(PART_THREADS) write_parts(const T* x, const ExpSum::Value* parts, T* y, Lines lines) {
  ExpSum::Value total = ExpSum::identity();
  for (int part = threadIdx.y; lines.length() > 0 && part < gridDim.y; part += blockDim.y)
    total = ExpSum::merge(total, parts[part * lines.count + lines.own()]);
  total = merge_down(total);
  const int last = lines.start() + (lines.dim - 1) * lines.inner;
  const float scale = 1.0f / total.sum;
  in_batches<BATCH>(
      blockIdx.y * blockDim.y + threadIdx.y, lines.length(), gridDim.y * blockDim.y,
      [&](int back) { return x[last - back * lines.inner]; },
      [&](T value, int back) {
        y[last - back * lines.inner] = quick_exp(static_cast<float>(value) - total.top) * scale;
      });
}

template <class T>
void launch(const T* x, T* y, int outer, int dim, int inner) {
  const Lines lines = {outer * inner, dim, inner};
  const int across = std::min(inner, WARP);
  if (pieces(dim, MANY) <= MAX_THREADS / across) {
    // Threads take few elements each where many would leave most of their turns idle, or a group under a warp.
    const bool few = dim <= MANY / 2 || across * pieces(dim, MANY) < WARP / 2;
    const int down = pieces(dim, few ? FEW : MANY), groups = std::clamp(THREADS / (across * down), 1, MOST_GROUPS);
    const auto kernel = few ? whole_lines<T, FEW> : whole_lines<T, MANY>;
    kernel<<<pieces(lines.count, across * groups), dim3(across, down, groups)>>>(x, y, lines);
    return;
  }
  const dim3 block(across, PART_THREADS / across);
  const int groups = pieces(lines.count, across);
  const int room = BLOCKS_PER_MULTIPROCESSOR * gpu_attribute(cudaDevAttrMultiProcessorCount);
  const dim3 grid(groups, std::clamp(room / groups, 1, pieces(dim, block.y * BATCH)));
  ExpSum::Value* parts;
  cudaMallocAsync(&parts, grid.y * lines.count * sizeof *parts, nullptr);
  summarize_parts<<<grid, block>>>(x, parts, lines);
  write_parts<<<grid, block>>>(x, parts, y, lines);
  cudaFreeAsync(parts, nullptr);
}

}  // namespace any_columns
