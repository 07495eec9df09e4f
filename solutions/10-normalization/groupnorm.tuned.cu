// groupnorm is limited by memory bandwidth, and the reference reads each group twice. A group's channels lie one after
// another, so a group is just a long row, and a block of 1,024 threads can keep 128 kB of it in registers. A group of
// up to that size is read once. Such a block has a multiprocessor to itself, so it prefetches a later group to keep
// memory busy while it computes.
#include "../common/prefetch.cuh"
#include "../common/standardize.cuh"

constexpr int HELD = 8;  // packs for each thread: half of the 64 registers that a thread of a full block may have

template <int N>
__global__ void __launch_bounds__(MAX_THREADS)
    group_norm(const float* x, const float* weight, const float* bias, float* y, int rows, int group_channels,
               int spatial, int groups, float eps, int ahead) {
  const int cols = group_channels * spatial;
  const HeldRow<float, N, HELD> group(x, rows, cols);
  const int later = team_row() + ahead;
  if (later < rows) prefetch_range(x, later * cols, (later + 1) * cols);
  const Standardize standardize = standardizer(group, cols, eps);
  const int first_channel = team_row() % groups * group_channels;
  group.write_packs(y, [&](Pack<float, N> pack, int col) {
    const int channel = first_channel + col / spatial;
    const float gain = __ldg(&weight[channel]), shift = __ldg(&bias[channel]);
    for (float& value : pack.items) value = standardize(value) * gain + shift;
    return pack;
  });
}

extern "C" void solve(const float* x, const float* weight, const float* bias, float* y, int batch, int channels,
                      int spatial, int groups, float eps) {
  const int rows = batch * groups, group_channels = channels / groups, cols = group_channels * spatial;
  // A pack must not straddle two channels.
  with_pack_width<FULL_PACK<float>>(spatial, [&](auto width) {
    const auto [blocks, block] = team_for_each_row(rows, cols / width, HELD);
    group_norm<width><<<blocks, block>>>(x, weight, bias, y, rows, group_channels, spatial, groups, eps,
                                         blocks_ahead(cols * sizeof(float)));
  });
}
