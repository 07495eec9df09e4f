// expect: wrong-result
// t is divided by the number of points, not of steps, so no curve reaches its end.
__device__ float2 point_at(const float2* three, float t) {
  const float a = (1 - t) * (1 - t), b = 2 * t * (1 - t), c = t * t;
  return {a * three[0].x + b * three[1].x + c * three[2].x, a * three[0].y + b * three[1].y + c * three[2].y};
}

__global__ void draw(const float2* control, const int* offsets, float2* points) {
  const int first = offsets[blockIdx.x], count = offsets[blockIdx.x + 1] - first;
  for (int j = threadIdx.x; j < count; j += blockDim.x)
    points[first + j] = point_at(&control[3 * blockIdx.x], static_cast<float>(j) / static_cast<float>(count));
}

extern "C" void solve(const float2* control, const int* offsets, float2* points, int curves) {
  draw<<<curves, 128>>>(control, offsets, points);
}
