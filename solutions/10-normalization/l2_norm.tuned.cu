// l2_norm is limited by memory bandwidth, and the reference reads each row twice. Here a team of threads keeps the row
// in its registers while it finds the length, so the kernel moves no more than a copy does.
#include "../common/held_row.cuh"

constexpr int HELD = 5;  // packs for each thread

template <class Row>
__global__ void __launch_bounds__(MAX_THREADS) normalize(const float* x, float* y, Rows rows, float eps) {
  Row row(x, rows);
  const float squares = row.template reduce<Sum>([](float value) { return value * value; });
  const float scale = 1.0f / fmaxf(sqrtf(squares), eps);
  row.write(y, [=](float value) { return value * scale; });
}

extern "C" void solve(const float* x, float* y, int rows, int cols, float eps) {
  with_held_rows<float, HELD>(rows, cols, cols, [&](auto kind, dim3 grid, dim3 block, Rows all) {
    normalize<typename decltype(kind)::Type><<<grid, block>>>(x, y, all, eps);
  });
}
