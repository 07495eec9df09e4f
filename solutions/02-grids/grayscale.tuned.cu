// grayscale is limited by memory bandwidth. No pixel depends on its place, so the image is one flat array. One pixel
// for each thread leaves too few loads in flight, so a thread loads two before it stores either. Wider loads gain
// nothing: a warp's three loads share the same sectors, which the L1 cache fetches once.
#include "../common/launch_sizes.cuh"

constexpr int THREADS = 512;
constexpr int PIXELS = 2;  // for each thread, a block's width apart, so that a warp's pixels are neighbours

__global__ void to_gray(const float* __restrict__ rgb, float* __restrict__ gray, int n) {
  const int first = blockIdx.x * THREADS * PIXELS + threadIdx.x;
  float grays[PIXELS];
#pragma unroll
  for (int k = 0; k < PIXELS; ++k) {
    // Past the end a thread rereads the last pixel. A branch here would make each pixel wait for the one before.
    const int pixel = min(first + k * THREADS, n - 1);
    grays[k] = 0.2989f * rgb[3 * pixel] + 0.5870f * rgb[3 * pixel + 1] + 0.1140f * rgb[3 * pixel + 2];
  }
#pragma unroll
  for (int k = 0; k < PIXELS; ++k) {
    if (first + k * THREADS < n) gray[first + k * THREADS] = grays[k];
  }
}

extern "C" void solve(const float* rgb, float* gray, int height, int width) {
  const int n = height * width;
  to_gray<<<pieces(n, THREADS * PIXELS), THREADS>>>(rgb, gray, n);
}
