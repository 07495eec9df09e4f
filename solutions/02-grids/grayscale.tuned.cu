// grayscale is limited by memory bandwidth. No pixel depends on its place, so the image is one flat array. A thread
// takes four pixels, which are three 16-byte loads and one 16-byte store.
#include "../common/pack.cuh"

constexpr int THREADS = 256;
constexpr int PIXELS = FULL_PACK<float>;
constexpr int COLOURS = 3;

__device__ float luminance(float red, float green, float blue) {
  return 0.2989f * red + 0.5870f * green + 0.1140f * blue;
}

__global__ void to_gray(const float* rgb, float* gray, int n) {
  const int first = (blockIdx.x * THREADS + threadIdx.x) * PIXELS;
  if (first + PIXELS > n) {
    for (int p = first; p < n; ++p) gray[p] = luminance(rgb[COLOURS * p], rgb[COLOURS * p + 1], rgb[COLOURS * p + 2]);
    return;
  }

  // Each load uses a third of the bytes that the warp spans. The L1 cache keeps the rest for the other two.
  Pack<float> packs[COLOURS];
  for (int k = 0; k < COLOURS; ++k) packs[k] = load_cached<PIXELS>(&rgb[COLOURS * first + k * PIXELS]);
  const auto value = [&](int i) { return packs[i / PIXELS][i % PIXELS]; };

  Pack<float> grays;
#pragma unroll
  for (int p = 0; p < PIXELS; ++p)
    grays[p] = luminance(value(COLOURS * p), value(COLOURS * p + 1), value(COLOURS * p + 2));
  store_pack(&gray[first], grays);
}

extern "C" void solve(const float* rgb, float* gray, int height, int width) {
  const int n = height * width;
  to_gray<<<pieces(n, THREADS * PIXELS), THREADS>>>(rgb, gray, n);
}
