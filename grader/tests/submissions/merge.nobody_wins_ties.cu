// expect: unwritten-output
// Both arrays count only smaller keys of the other, so equal keys claim the same place and leave another empty.
#include <cuda_runtime.h>

__global__ void place(const float* mine, int size, const float* others, int count, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= size) return;
  int smaller = 0;
  while (smaller < count && others[smaller] < mine[i]) ++smaller;
  out[i + smaller] = mine[i];
}

extern "C" void solve(const float* a, const float* b, float* out, int m, int n) {
  place<<<m / 256 + 1, 256>>>(a, m, b, n, out);
  place<<<n / 256 + 1, 256>>>(b, n, a, m, out);
}
