// vectoradd with Thrust, which chooses the grid and writes the kernel.
#include <cuda_fp16.h>
#include <thrust/execution_policy.h>
#include <thrust/transform.h>

struct Add {
  __device__ half operator()(half a, half b) const { return a + b; }
};

extern "C" void solve(const half* a, const half* b, half* c, int n) {
  thrust::transform(thrust::cuda::par_nosync, a, a + n, b, c, Add{});
}
