// expect: wrong-result
// The filter is read with its input channel first, which is right only for one channel.
__global__ void convolve(const float* in, const float* filter, float* out, int total, int channels, int height,
                         int width, int k) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, out_height = height - k + 1, out_width = width - k + 1;
  if (i >= total) return;
  const int x = i % out_width, y = i / out_width % out_height, plane = i / out_width / out_height;
  const int image = plane / channels, o = plane % channels;
  float sum = 0.0f;
  for (int c = 0; c < channels; ++c)
    for (int dy = 0; dy < k; ++dy)
      for (int dx = 0; dx < k; ++dx)
        sum += in[((image * channels + c) * height + y + dy) * width + x + dx] *
               filter[((c * channels + o) * k + dy) * k + dx];
  out[i] = sum;
}

extern "C" void solve(const float* in, const float* filter, float* out, int batch, int channels, int height, int width,
                      int k) {
  const int total = batch * channels * (height - k + 1) * (width - k + 1);
  convolve<<<(total + 255) / 256, 256>>>(in, filter, out, total, channels, height, width, k);
}
