// expect: pass
// misses: pace
// Each point searches all the offsets, and is computed from the powers of t.
__global__ void draw(const float2* control, const int* offsets, float2* points, int curves) {
  const int point = blockIdx.x * blockDim.x + threadIdx.x;
  if (point >= offsets[curves]) return;
  int curve = 0;
  for (int beyond = curves; beyond - curve > 1;) {
    const int middle = (curve + beyond) / 2;
    (offsets[middle] <= point ? curve : beyond) = middle;
  }
  const float2 a = control[3 * curve], b = control[3 * curve + 1], c = control[3 * curve + 2];
  const float step = __fdividef(1.0f, static_cast<float>(offsets[curve + 1] - offsets[curve] - 1));
  const float t = step * static_cast<float>(point - offsets[curve]);
  points[point] = {(a.x - 2 * b.x + c.x) * t * t + 2 * (b.x - a.x) * t + a.x,
                   (a.y - 2 * b.y + c.y) * t * t + 2 * (b.y - a.y) * t + a.y};
}

extern "C" void solve(const float2* control, const int* offsets, float2* points, int curves) {
  int total;
  cudaMemcpy(&total, offsets + curves, sizeof total, cudaMemcpyDeviceToHost);
  draw<<<(total + 255) / 256, 256>>>(control, offsets, points, curves);
}
