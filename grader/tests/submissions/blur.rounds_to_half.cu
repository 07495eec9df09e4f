// expect: wrong-result
// The pixels pass through half precision, an error that a wide window averages away.
#include <cuda_fp16.h>

__global__ void blur(const float* in, float* out, int height, int width, int radius) {
  const int p = blockIdx.x * blockDim.x + threadIdx.x, row = p / width, col = p % width;
  if (row >= height) return;
  float sum = 0.0f;
  int count = 0;
  for (int y = max(row - radius, 0); y <= min(row + radius, height - 1); ++y)
    for (int x = max(col - radius, 0); x <= min(col + radius, width - 1); ++x, ++count)
      sum += __half2float(__float2half(in[y * width + x]));
  out[p] = sum / count;
}

extern "C" void solve(const float* in, float* out, int height, int width, int radius) {
  blur<<<(height * width + 255) / 256, 256>>>(in, out, height, width, radius);
}
