// logsumexp is limited by memory bandwidth, once its exponentials are cheap. It loads as row_sum does, rescales the sum
// once for every four elements, and takes each exponential in one instruction.
#include "../common/exp_sum.cuh"
#include "../common/row_reduce.cuh"

struct LogSumExp : ExpSum {
  static __device__ float padding() { return -INFINITY; }
  // A row of -infinity leaves the sum at zero, whose logarithm is -infinity.
  static __device__ float result(Value total) { return total.top + quick_log(total.sum); }
};

extern "C" void solve(const float* x, float* out, int rows, int cols) { reduce_rows<LogSumExp>(x, out, rows, cols); }
