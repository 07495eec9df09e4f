// coulomb: the potential at each point of a grid is the sum over all atoms of charge / distance.
// The task and its hints: chapters/18-science/coulomb.md
#include <cuda_runtime.h>

__global__ void sum_atoms(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing) {
  // TODO: add up every atom's term at this thread's points.
}

// Runs on the CPU. atoms and potential point to the GPU's memory.
extern "C" void solve(const float4* atoms, float* potential, int count, int nz, int ny, int nx, float spacing) {
  // TODO: launch sum_atoms.
}
