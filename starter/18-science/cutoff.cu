// cutoff: the potential at each point of a grid, from only the atoms within radius of it.
// The task and its hints: chapters/18-science/cutoff.md
#include <cuda_runtime.h>

__global__ void sum_near_atoms(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing,
                               float radius) {
  // TODO: add up charge / d * (1 - d^2 / radius^2)^2 at this thread's point, over the atoms with d below radius.
}

// Runs on the CPU. atoms and potential point to the GPU's memory.
extern "C" void solve(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing,
                      float radius) {
  // TODO: launch sum_near_atoms. Once that passes, sort the atoms into bins first.
}
