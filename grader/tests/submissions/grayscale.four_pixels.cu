// expect: goals
// A flat grid takes four pixels a thread with 16-byte accesses, and adds blue first with no fused multiply-add.
__device__ float weigh(float r, float g, float b) {
  return __fadd_rn(__fadd_rn(__fmul_rn(0.1140f, b), __fmul_rn(0.5870f, g)), __fmul_rn(0.2989f, r));
}

__global__ void to_gray(const float* rgb, float* gray, int pixels) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (4 * i + 4 <= pixels) {
    const float4* from = reinterpret_cast<const float4*>(rgb) + 3 * i;
    const float4 p = from[0], q = from[1], r = from[2];
    reinterpret_cast<float4*>(gray)[i] = {weigh(p.x, p.y, p.z), weigh(p.w, q.x, q.y), weigh(q.z, q.w, r.x),
                                          weigh(r.y, r.z, r.w)};
  } else {
    for (int p = 4 * i; p < pixels; ++p) gray[p] = weigh(rgb[3 * p], rgb[3 * p + 1], rgb[3 * p + 2]);
  }
}

extern "C" void solve(const float* rgb, float* gray, int height, int width) {
  to_gray<<<(height * width + 1023) / 1024, 256>>>(rgb, gray, height * width);
}
