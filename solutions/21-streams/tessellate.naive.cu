// tessellate, naive: a thread for each curve. One lane draws a long curve while the rest of its warp waits.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void draw(const float2* control, const int* offsets, float2* points, int curves) {
  const int curve = blockIdx.x * blockDim.x + threadIdx.x;
  if (curve >= curves) return;
  const float2 a = control[3 * curve], b = control[3 * curve + 1], c = control[3 * curve + 2];
  const int first = offsets[curve], count = offsets[curve + 1] - first;
  for (int j = 0; j < count; ++j) {
    const float t = static_cast<float>(j) / static_cast<float>(count - 1), s = 1 - t;
    points[first + j] = {s * s * a.x + 2 * s * t * b.x + t * t * c.x, s * s * a.y + 2 * s * t * b.y + t * t * c.y};
  }
}

extern "C" void solve(const float2* control, const int* offsets, float2* points, int curves) {
  draw<<<(curves + THREADS - 1) / THREADS, THREADS>>>(control, offsets, points, curves);
}
