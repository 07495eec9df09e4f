// expect: pass
// misses: parallel
// One thread runs all seven loops, and keeps its sum in global memory.
__global__ void convolve(const float* in, const float* filter, float* out, int batch, int channels, int height,
                         int width, int k) {
  for (int image = 0; image < batch; ++image)
    for (int o = 0; o < channels; ++o)
      for (int y = 0; y + k <= height; ++y)
        for (int x = 0; x + k <= width; ++x, ++out) {
          *out = 0.0f;
          for (int c = 0; c < channels; ++c)
            for (int dy = 0; dy < k; ++dy)
              for (int dx = 0; dx < k; ++dx)
                *out += in[((image * channels + c) * height + y + dy) * width + x + dx] *
                        filter[((o * channels + c) * k + dy) * k + dx];
        }
}

extern "C" void solve(const float* in, const float* filter, float* out, int batch, int channels, int height, int width,
                      int k) {
  convolve<<<1, 1>>>(in, filter, out, batch, channels, height, width, k);
}
