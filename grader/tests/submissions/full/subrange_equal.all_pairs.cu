// expect: pass
// misses: work-efficient
// One thread compares every range with every other, both ways round.
#include <cstdint>

__global__ void compare(const int* values, const int64_t* starts, const int64_t* stops, bool* any_equal, int ranges) {
  *any_equal = false;
  for (int a = 0; a < ranges; ++a)
    for (int b = 0; b < ranges; ++b) {
      const int64_t length = stops[a] - starts[a];
      bool same = a != b && length == stops[b] - starts[b];
      for (int64_t i = 0; same && i < length; ++i) same = values[starts[a] + i] == values[starts[b] + i];
      if (same) *any_equal = true;
    }
}

extern "C" void solve(const int* values, const int64_t* starts, const int64_t* stops, bool* any_equal, int ranges) {
  compare<<<1, 1>>>(values, starts, stops, any_equal, ranges);
}
