// expect: wrong-result
// The weights, and only they, are rounded to tf32.
__device__ float tf32(float v) { return __uint_as_float((__float_as_uint(v) + 0x1000) & ~0x1fffu); }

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
               tf32(filter[((o * channels + c) * k + dy) * k + dx]);
  out[i] = sum;
}

extern "C" void solve(const float* in, const float* filter, float* out, int batch, int channels, int height, int width,
                      int k) {
  const int total = batch * channels * (height - k + 1) * (width - k + 1);
  convolve<<<(total + 255) / 256, 256>>>(in, filter, out, total, channels, height, width, k);
}
