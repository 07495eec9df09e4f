// tessellate: warps take equal runs of points, whichever curves those belong to. A lane searches for the curve of its
// first point, and walks on from there.
#include <cuda_runtime.h>

constexpr int THREADS = 256;
constexpr int BLOCKS_PER_SM = 8;
constexpr int WARP = 32;
constexpr int RUN = 16 * WARP;  // points

// Returns the last curve that starts at or before the point.
__device__ int curve_of(int point, const int* offsets, int curves) {
  int low = 0, high = curves;
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    if (offsets[middle] <= point) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

__device__ float2 between(float2 from, float2 to, float t) {
  return {from.x + t * (to.x - from.x), from.y + t * (to.y - from.y)};
}

__device__ float2 bezier(const float2* three, float t) {
  return between(between(three[0], three[1], t), between(three[1], three[2], t), t);
}

__global__ void tessellate(const float2* control, const int* offsets, float2* points, int curves) {
  const int total = offsets[curves];
  const int warp = (blockIdx.x * THREADS + threadIdx.x) / WARP, warps = gridDim.x * THREADS / WARP;
  for (int run = warp * RUN; run < total; run += warps * RUN) {
    const int first = run + threadIdx.x % WARP, end = min(run + RUN, total);
    int curve = curve_of(first, offsets, curves);
    for (int point = first; point < end; point += WARP) {
      // Every curve has two points or more, so this passes at most 16.
      while (offsets[curve + 1] <= point) ++curve;
      const int step = point - offsets[curve], steps = offsets[curve + 1] - offsets[curve] - 1;
      points[point] = bezier(&control[3 * curve], __fdividef(static_cast<float>(step), static_cast<float>(steps)));
    }
  }
}

extern "C" void solve(const float2* control, const int* offsets, float2* points, int curves) {
  // Only the GPU knows how many points there are. A grid that fills it saves the host from waiting to be told.
  int device, multiprocessors;
  cudaGetDevice(&device);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  tessellate<<<multiprocessors * BLOCKS_PER_SM, THREADS>>>(control, offsets, points, curves);
}
