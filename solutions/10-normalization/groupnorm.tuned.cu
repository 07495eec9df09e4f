// groupnorm is limited by memory bandwidth, and the reference reads each group twice. A group's channels lie one after
// another, so a group is just a long row, and a block of 1,024 threads can keep 128 kB of it in registers. Such a block
// has a multiprocessor to itself, so it prefetches a later group to keep memory busy while it computes. A larger group
// is split among blocks.
#include "../common/prefetch.cuh"
#include "../common/standardize.cuh"

constexpr int HELD = 8;  // packs for each thread: half of the 64 registers that a thread of a full block may have

constexpr int FRACTION_BITS = 40;

// Multiplying by the reciprocal is far quicker than dividing. It is exact while col * spatial is below 2^40.
struct Channels {
  int groups, in_group;
  unsigned long long per_col;

  __device__ int within_group(unsigned col) const { return col * per_col >> FRACTION_BITS; }
};

template <class Row>
__global__ void __launch_bounds__(MAX_THREADS)
    group_norm(const float* x, const float* weight, const float* bias, float* y, Rows rows, Channels channels,
               float eps, int ahead) {
  Row group(x, rows);
  const int row = group.index(), later = row + ahead;
  if (!Row::IS_SPLIT && later < rows.count) prefetch_range(x, later * rows.cols, (later + 1) * rows.cols);
  const Standardize standardize = standardizer(group, rows.cols, eps);
  const int first_channel = row % channels.groups * channels.in_group;
  group.write_packs(y, [&](auto pack, int col) {
    const int channel = first_channel + channels.within_group(col);
    const float gain = __ldg(&weight[channel]), shift = __ldg(&bias[channel]);
    for (float& value : pack.items) value = standardize(value) * gain + shift;
    return pack;
  });
}

extern "C" void solve(const float* x, const float* weight, const float* bias, float* y, int batch, int channels,
                      int spatial, int groups, float eps) {
  const Channels layout = {groups, channels / groups, (1ULL << FRACTION_BITS) / spatial + 1};
  const int cols = layout.in_group * spatial, ahead = blocks_ahead(cols * sizeof(float));
  // The elements that change together must be in one channel.
  with_held_rows<float, HELD>(batch * groups, cols, spatial, [&](auto kind, dim3 grid, dim3 block, Rows all) {
    group_norm<typename decltype(kind)::Type><<<grid, block>>>(x, weight, bias, y, all, layout, eps, ahead);
  });
}
