// equalize: give each pixel a new level, in proportion to the number of pixels that are no brighter.
// The task and its hints: chapters/05-histogram/equalize.md
#include <cuda_runtime.h>

__global__ void count_levels(const unsigned char* in, unsigned* counts, int n) {
  // TODO: count the pixels of each of the 256 levels.
}

__global__ void make_table(const unsigned* counts, unsigned char* table, int n) {
  // TODO: work out the new level for each old one.
}

__global__ void look_up(const unsigned char* in, const unsigned char* table, unsigned char* out, int n) {
  // TODO: give this thread's pixels their new levels.
}

extern "C" void solve(const unsigned char* in, unsigned char* out, int n) {
  // TODO: allocate the counts and the table, clear the counts, and launch the three kernels in turn.
}
