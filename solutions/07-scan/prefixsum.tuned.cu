// prefixsum in a single pass is limited by memory bandwidth only if memory stays busy while blocks wait for the tiles
// before them. So tiles are large and live in registers, a whole warp looks back at 32 tiles at a time, and each block
// prefetches a later tile into the L2 cache before it starts to wait.
#include "../common/single_pass_scan.cuh"

extern "C" void solve(const float* x, float* y, int n) { inclusive_scan<float>(ArrayIo<float>{x, y}, n); }
