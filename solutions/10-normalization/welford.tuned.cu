// welford is limited by memory bandwidth. Welford's update saves a pass over memory, at the price of a division for
// each element. A row that a team of threads keeps in its registers is read once however many passes it takes, so this
// goes back to the plain ones: the mean, the variance, the output.
#include "../common/standardize.cuh"

constexpr int HELD = 5;  // packs for each thread

template <class Row>
__global__ void __launch_bounds__(MAX_THREADS)
    layer_norm(const float* x, const float* weight, const float* bias, float* y, Rows rows, float eps) {
  Row row(x, rows);
  const Standardize standardize = standardizer(row, rows.cols, eps);
  row.write_packs(y, [&](auto pack, int col) {
    constexpr int N = decltype(pack)::SIZE;
    // Every row uses the same weights and biases, so they stay in the L1 cache.
    const auto weights = load_cached<N>(&weight[col]), biases = load_cached<N>(&bias[col]);
    for (int i = 0; i < N; ++i) pack[i] = standardize(pack[i]) * weights[i] + biases[i];
    return pack;
  });
}

extern "C" void solve(const float* x, const float* weight, const float* bias, float* y, int rows, int cols, float eps) {
  with_held_rows<float, HELD>(rows, cols, cols, [&](auto kind, dim3 grid, dim3 block, Rows all) {
    layer_norm<typename decltype(kind)::Type><<<grid, block>>>(x, weight, bias, y, all, eps);
  });
}
