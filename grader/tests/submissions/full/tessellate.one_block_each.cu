// expect: unwritten-output
// A thread for each point of a curve, but no curve gets more than one block.
__device__ float2 point_at(const float2* three, float t) {
  const float a = (1 - t) * (1 - t), b = 2 * t * (1 - t), c = t * t;
  return {a * three[0].x + b * three[1].x + c * three[2].x, a * three[0].y + b * three[1].y + c * three[2].y};
}

__global__ void draw(const float2* control, const int* offsets, float2* points) {
  const int first = offsets[blockIdx.x], steps = offsets[blockIdx.x + 1] - first - 1, j = threadIdx.x;
  if (j <= steps)
    points[first + j] = point_at(&control[3 * blockIdx.x], static_cast<float>(j) / static_cast<float>(steps));
}

extern "C" void solve(const float2* control, const int* offsets, float2* points, int curves) {
  draw<<<curves, 1024>>>(control, offsets, points);
}
