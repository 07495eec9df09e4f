// merge with Thrust.
#include <thrust/execution_policy.h>
#include <thrust/merge.h>

extern "C" void solve(const float* a, const float* b, float* out, int m, int n) {
  thrust::merge(thrust::device, a, a + m, b, b + n, out);
}
