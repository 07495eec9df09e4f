// expect: goals
// Half a warp draws a short curve itself, and launches a grid for a long one.
constexpr int TEAM = 16;
constexpr int LONG = 2048;

__device__ float2 point_at(const float2* three, float t) {
  const float a = (1 - t) * (1 - t), b = 2 * t * (1 - t), c = t * t;
  return {a * three[0].x + b * three[1].x + c * three[2].x, a * three[0].y + b * three[1].y + c * three[2].y};
}

__global__ void draw_curve(const float2* three, float2* points, int steps) {
  const int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (j <= steps) points[j] = point_at(three, static_cast<float>(j) / static_cast<float>(steps));
}

__global__ void draw(const float2* control, const int* offsets, float2* points, int curves) {
  const int curve = (blockIdx.x * blockDim.x + threadIdx.x) / TEAM, member = threadIdx.x % TEAM;
  if (curve >= curves) return;
  const int first = offsets[curve], steps = offsets[curve + 1] - first - 1;
  if (steps < LONG) {
    for (int j = member; j <= steps; j += TEAM)
      points[first + j] = point_at(&control[3 * curve], static_cast<float>(j) / static_cast<float>(steps));
  } else if (member == 0) {
    draw_curve<<<steps / 256 + 1, 256, 0, cudaStreamFireAndForget>>>(&control[3 * curve], &points[first], steps);
  }
}

extern "C" void solve(const float2* control, const int* offsets, float2* points, int curves) {
  draw<<<(curves * TEAM + 255) / 256, 256>>>(control, offsets, points, curves);
}
