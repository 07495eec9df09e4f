// argmax is limited by memory bandwidth, provided that tracking the column stays cheap. It loads as row_sum does. A
// thread meets its elements from left to right, so one strict comparison keeps the first of equals, and the full rule
// for ties is needed only where threads merge.
#include "../common/row_reduce.cuh"

struct FirstMaximum {
  struct Value {
    float top;
    int col;
  };

  // No element beats -infinity only in a row that holds nothing else, and there the answer is 0.
  static __device__ Value identity() { return {-INFINITY, 0}; }
  static __device__ float padding() { return -INFINITY; }

  template <int N>
  static __device__ Value add(Value best, Pack<float, N> pack, int col) {
    for (int i = 0; i < N; ++i) {
      if (pack[i] > best.top) best = {pack[i], col + i};
    }
    return best;
  }

  static __device__ Value merge(Value a, Value b) { return a.top > b.top || (a.top == b.top && a.col < b.col) ? a : b; }
  static __device__ int result(Value best) { return best.col; }
};

extern "C" void solve(const float* x, int* index, int rows, int cols) {
  reduce_rows<FirstMaximum>(x, index, rows, cols);
}
