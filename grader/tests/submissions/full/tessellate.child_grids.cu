// expect: pass
// A thread for each curve launches a grid for its points. The queue of launches is first made long enough.
__device__ float2 point_at(const float2* three, float t) {
  const float a = (1 - t) * (1 - t), b = 2 * t * (1 - t), c = t * t;
  return {a * three[0].x + b * three[1].x + c * three[2].x, a * three[0].y + b * three[1].y + c * three[2].y};
}

__global__ void draw_curve(const float2* three, float2* points, int steps) {
  const int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (j <= steps) points[j] = point_at(three, static_cast<float>(j) / static_cast<float>(steps));
}

__global__ void launch_curves(const float2* control, const int* offsets, float2* points, int curves) {
  const int curve = blockIdx.x * blockDim.x + threadIdx.x;
  if (curve >= curves) return;
  const int first = offsets[curve], steps = offsets[curve + 1] - first - 1;
  draw_curve<<<steps / 32 + 1, 32>>>(&control[3 * curve], &points[first], steps);
}

extern "C" void solve(const float2* control, const int* offsets, float2* points, int curves) {
  cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, curves + 2048);
  launch_curves<<<(curves + 63) / 64, 64>>>(control, offsets, points, curves);
}
