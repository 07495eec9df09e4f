// softmax is limited by memory bandwidth, and the reference reads each line twice. Here a line stays in registers from
// its load to its store, whichever axis it runs along: a contiguous line in a team of neighbouring threads, and a
// strided one spread down a block. The kernels are shared with softmax_f16.
#include "../common/softmax_lines.cuh"

extern "C" void solve(const float* x, float* y, int outer, int dim, int inner) { softmax(x, y, outer, dim, inner); }
