// softmax_f16 is limited by memory bandwidth too, but has half as long for each element as the float softmax. It uses
// the same kernels, which read each line once, move several halves with each instruction, and spend one
// special-function instruction on each exponential.
#include <cuda_fp16.h>

#include "../common/softmax_lines.cuh"

extern "C" void solve(const half* x, half* y, int outer, int dim, int inner) { softmax(x, y, outer, dim, inner); }
