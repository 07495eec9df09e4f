// edit_distance: the fewest insertions, deletions and replacements of a byte that turn a into b.
// The task and its hints: chapters/17-wavefronts/edit_distance.md
#include <cuda_runtime.h>

__global__ void fill_wave(const unsigned char* a, const unsigned char* b, int* table, int m, int n, int wave) {
  // TODO: fill this thread's cell, of those whose row and column add up to wave.
}

// Runs on the CPU. a, b and distance point to the GPU's memory.
extern "C" void solve(const unsigned char* a, const unsigned char* b, int* distance, int m, int n) {
  // TODO: allocate table, launch fill_wave for each wave, and copy out the last cell. Once that passes, work in tiles.
}
