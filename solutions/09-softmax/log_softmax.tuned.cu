// log_softmax is limited by memory bandwidth, and the reference reads each row twice. Here a team of threads keeps the
// row in its registers, so that three passes over it move no more than a copy does.
#include "../common/exp_log.cuh"
#include "../common/held_row.cuh"

constexpr int HELD = 3;  // packs for each thread

template <class Row>
__global__ void __launch_bounds__(MAX_THREADS) log_softmax(const float* x, float* y, Rows rows) {
  Row row(x, rows);
  const float top = row.template reduce<Max>([](float value) { return value; });
  const float log_sum = quick_log(row.template reduce<Sum>([=](float value) { return quick_exp(value - top); }));
  // Subtracting the maximum first keeps the digits that top + log_sum would round away when top is large.
  row.write(y, [=](float value) { return (value - top) - log_sum; });
}

extern "C" void solve(const float* x, float* y, int rows, int cols) {
  with_held_rows<float, HELD>(rows, cols, cols, [&](auto kind, dim3 grid, dim3 block, Rows all) {
    log_softmax<typename decltype(kind)::Type><<<grid, block>>>(x, y, all);
  });
}
