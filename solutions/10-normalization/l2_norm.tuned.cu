// l2_norm is limited by memory bandwidth, and the reference reads each row twice. Here a team of threads keeps the row
// in its registers while it finds the length, so the kernel moves no more than a copy does.
#include "../common/held_row.cuh"

constexpr int HELD = 5;  // packs for each thread

template <int N>
__global__ void __launch_bounds__(MAX_THREADS) normalize(const float* x, float* y, int rows, int cols, float eps) {
  const HeldRow<float, N, HELD> row(x, rows, cols);
  const float squares = row.template reduce<Sum>([](float value) { return value * value; });
  const float scale = 1.0f / fmaxf(sqrtf(squares), eps);
  row.write(y, [=](float value) { return value * scale; });
}

extern "C" void solve(const float* x, float* y, int rows, int cols, float eps) {
  with_pack_width<FULL_PACK<float>>(cols, [&](auto width) {
    const auto [blocks, block] = team_for_each_row(rows, cols / width, HELD);
    normalize<width><<<blocks, block>>>(x, y, rows, cols, eps);
  });
}
