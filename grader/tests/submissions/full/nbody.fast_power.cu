// expect: pass
// The least accurate honest arithmetic: a fast power and a fast division, summed backwards.
__global__ void pull(const float4* bodies, float4* accel, int n, float softening) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float4 p = bodies[i];
  float4 sum = {};
  for (int j = n - 1; j >= 0; --j) {
    const float4 q = bodies[j];
    const float dx = q.x - p.x, dy = q.y - p.y, dz = q.z - p.z;
    const float scale = __fdividef(q.w, __powf(dx * dx + dy * dy + dz * dz + softening * softening, 1.5f));
    sum = {sum.x + scale * dx, sum.y + scale * dy, sum.z + scale * dz, 0.0f};
  }
  accel[i] = sum;
}

extern "C" void solve(const float4* bodies, float4* accel, int n, float softening) {
  pull<<<(n + 255) / 256, 256>>>(bodies, accel, n, softening);
}
