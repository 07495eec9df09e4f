// groupnorm: normalise each group of channels of each sample, then scale and shift each channel.
// The task and its hints: chapters/10-normalization/groupnorm.md
#include <cuda_runtime.h>

// TODO: write a kernel that finds one group's mean and variance and then normalises that group.

// Runs on the CPU. The pointers point to the GPU's memory.
extern "C" void solve(const float* x, const float* weight, const float* bias, float* y, int batch, int channels,
                      int spatial, int groups, float eps) {
  // TODO: launch it for all batch * groups groups.
}
