// expect: wrong-result
// The scan puts a lane's own steps before those of the lower lanes.

__global__ void run(const float* a, const float* b, float* h, int rows, int cols) {
  const int lane = threadIdx.x, end = (blockIdx.x + 1) * cols;
  float carry = 0.0f;
  for (int i = blockIdx.x * cols + lane; i - lane < end; i += 32) {
    float scale = i < end ? a[i] : 1.0f, shift = i < end ? b[i] : 0.0f;
    for (int step = 1; step < 32; step *= 2) {
      const float lower_scale = __shfl_up_sync(0xffffffff, scale, step);
      const float lower_shift = __shfl_up_sync(0xffffffff, shift, step);
      if (lane < step) continue;
      shift = lower_scale * shift + lower_shift;
      scale *= lower_scale;
    }
    if (i < end) h[i] = scale * carry + shift;
    carry = __shfl_sync(0xffffffff, scale * carry + shift, 31);
  }
}

extern "C" void solve(const float* a, const float* b, float* h, int rows, int cols) {
  run<<<rows, 32>>>(a, b, h, rows, cols);
}
