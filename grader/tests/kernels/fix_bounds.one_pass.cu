// A fixed grid walks over the output, and each thread weighs its nine pixels with no scratch array.
// variant: BLOCKS=2048 THREADS=256; sound
// variant: BLOCKS=4096 THREADS=1; slow: idle lanes
// variant: BLOCKS=32 THREADS=128; slow: too few warps
constexpr int BLOCKS = 2048;
constexpr int THREADS = 256;

__device__ float across(const float* row, int x, int width) {
  return row[max(x - 1, 0)] + 2.0f * row[x] + row[min(x + 1, width - 1)];
}

__global__ void halve(const float* in, float* out, int height, int width) {
  const int out_width = (width + 1) / 2;
  const int pixels = (height + 1) / 2 * out_width;
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < pixels; i += gridDim.x * THREADS) {
    const int y = i / out_width * 2, x = i % out_width * 2;
    const float above = across(in + max(y - 1, 0) * width, x, width);
    const float below = across(in + min(y + 1, height - 1) * width, x, width);
    out[i] = (above + 2.0f * across(in + y * width, x, width) + below) / 16.0f;
  }
}

extern "C" void solve(const float* in, float* out, int height, int width) {
  halve<<<BLOCKS, THREADS>>>(in, out, height, width);
}
