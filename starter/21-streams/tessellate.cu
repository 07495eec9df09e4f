// tessellate: points[offsets[i]] up to points[offsets[i + 1] - 1] sample quadratic Bezier curve i from t = 0 to t = 1.
// The task and its hints: chapters/21-streams/tessellate.md
#include <cuda_runtime.h>

__global__ void tessellate(const float2* control, const int* offsets, float2* points, int curves) {
  // TODO: for each of this thread's points, find its curve and its t, and evaluate the curve there.
}

// Runs on the CPU. control, offsets and points point to the GPU's memory.
extern "C" void solve(const float2* control, const int* offsets, float2* points, int curves) {
  // TODO: launch tessellate. The number of points is offsets[curves], which is in the GPU's memory.
}
