// welford: layer normalisation, y = (x - mean) / sqrt(variance + eps) * weight + bias along each row.
// The task and its hints: chapters/10-normalization/welford.md
#include <cuda_runtime.h>

// TODO: write a kernel that finds a row's mean and variance and then normalises the row.

// Runs on the CPU. The pointers point to the GPU's memory.
extern "C" void solve(const float* x, const float* weight, const float* bias, float* y, int rows, int cols, float eps) {
  // TODO: launch it.
}
