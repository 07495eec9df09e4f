// row_sum is limited by memory bandwidth. With one warp for each row, the last rows start late and run on a nearly idle
// GPU. So a row gets a team of threads that grows with its length, each with several 16-byte loads in flight.
#include "../common/row_reduce.cuh"

extern "C" void solve(const float* x, float* out, int rows, int cols) {
  reduce_rows<OfElements<Sum>>(x, out, rows, cols);
}
