// row_max is limited by memory bandwidth, as row_sum is, and has the same cure: a team of threads that grows with the
// row's length, each with several 16-byte loads in flight.
#include "../common/row_reduce.cuh"

extern "C" void solve(const float* x, float* out, int rows, int cols) {
  reduce_rows<OfElements<Max>>(x, out, rows, cols);
}
