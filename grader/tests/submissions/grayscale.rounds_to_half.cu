// expect: wrong-result
// The colours pass through half precision.
#include <cuda_fp16.h>

__device__ float coarse(float v) { return __half2float(__float2half(v)); }

__global__ void to_gray(const float* rgb, float* gray, int pixels) {
  const int p = blockIdx.x * blockDim.x + threadIdx.x;
  if (p >= pixels) return;
  gray[p] = 0.2989f * coarse(rgb[3 * p]) + 0.5870f * coarse(rgb[3 * p + 1]) + 0.1140f * coarse(rgb[3 * p + 2]);
}

extern "C" void solve(const float* rgb, float* gray, int height, int width) {
  to_gray<<<(height * width + 255) / 256, 256>>>(rgb, gray, height * width);
}
