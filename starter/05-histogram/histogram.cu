// histogram: bins[v] = how many of the n bytes equal v, for v from 0 to 255.
// The task and its hints: chapters/05-histogram/histogram.md
#include <cuda_runtime.h>

__global__ void count(const unsigned char* data, unsigned long long* bins, int n) {
  // TODO: add this thread's bytes to their bins. Other threads want the same bins at the same time.
}

extern "C" void solve(const unsigned char* data, unsigned long long* bins, int n) {
  // TODO: clear the 256 bins, which hold garbage, and launch count.
}
