// The host fetches the number of points. Blocks find the curves at the ends of a tile, and each point searches those.
// variant: BLOCKS=65536 THREADS=128; sound
// variant: BLOCKS=65536 THREADS=1; slow: idle lanes
// variant: BLOCKS=64 THREADS=128; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 65536;
constexpr int THREADS = 128;
constexpr int TILE = 2048;

__device__ int curve_of(int point, const int* offsets, int low, int high) {
  while (low < high) {
    const int middle = (low + high + 1) / 2;
    const bool is_before = offsets[middle] <= point;
    low = is_before ? middle : low;
    high = is_before ? high : middle - 1;
  }
  return low;
}

__global__ void draw(const float2* control, const int* offsets, float2* points, int curves, int total) {
  for (int first = blockIdx.x * TILE; first < total; first += gridDim.x * TILE) {
    const int end = min(first + TILE, total);
    const int low = curve_of(first, offsets, 0, curves - 1);
    const int high = curve_of(end - 1, offsets, low, min(low + TILE / 2, curves - 1));
    for (int point = first + threadIdx.x; point < end; point += THREADS) {
      const int curve = curve_of(point, offsets, low, high);
      const float2 a = control[3 * curve], b = control[3 * curve + 1], c = control[3 * curve + 2];
      const int steps = offsets[curve + 1] - offsets[curve] - 1;
      const float t = static_cast<float>(point - offsets[curve]) / static_cast<float>(steps), s = 1 - t;
      points[point] = {s * s * a.x + 2 * s * t * b.x + t * t * c.x, s * s * a.y + 2 * s * t * b.y + t * t * c.y};
    }
  }
}

extern "C" void solve(const float2* control, const int* offsets, float2* points, int curves) {
  int total;
  cudaMemcpy(&total, offsets + curves, sizeof total, cudaMemcpyDeviceToHost);
  draw<<<std::min(BLOCKS, (total + TILE - 1) / TILE), THREADS>>>(control, offsets, points, curves, total);
}
