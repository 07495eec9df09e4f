// expect: goals
// No shared memory: each thread keeps 4 output channels of 4 pixels in registers, and adds the channels innermost.
constexpr int SPAN = 4, THREADS = 64;

__global__ void convolve(const float* in, const float* filter, float* out, int channels, int height, int width, int k) {
  const int out_width = width - k + 1, pixels = (height - k + 1) * out_width;
  const int first = blockIdx.x * THREADS * SPAN + threadIdx.x, group = blockIdx.y * SPAN, image = blockIdx.z;
  if (first >= pixels) return;
  int window[SPAN], weights[SPAN];
  for (int i = 0; i < SPAN; ++i) {
    const int p = min(first + i * THREADS, pixels - 1);
    window[i] = (image * channels * height + p / out_width) * width + p % out_width;
    weights[i] = min(group + i, channels - 1) * channels * k * k;
  }
  float sums[SPAN][SPAN] = {};
  for (int dx = 0; dx < k; ++dx)
    for (int dy = 0; dy < k; ++dy)
      for (int c = 0; c < channels; ++c)
        for (int i = 0; i < SPAN; ++i)
          for (int j = 0; j < SPAN; ++j)
            sums[i][j] += filter[weights[i] + (c * k + dy) * k + dx] * in[window[j] + (c * height + dy) * width + dx];
  for (int i = 0; i < SPAN; ++i)
    for (int j = 0; j < SPAN; ++j)
      if (group + i < channels && first + j * THREADS < pixels)
        out[(image * channels + group + i) * pixels + first + j * THREADS] = sums[i][j];
}

extern "C" void solve(const float* in, const float* filter, float* out, int batch, int channels, int height, int width,
                      int k) {
  const int pixels = (height - k + 1) * (width - k + 1);
  const dim3 grid((pixels + THREADS * SPAN - 1) / (THREADS * SPAN), (channels + SPAN - 1) / SPAN, batch);
  convolve<<<grid, THREADS>>>(in, filter, out, channels, height, width, k);
}
