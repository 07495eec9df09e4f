// expect: wrong-result
// The squared distance comes from lengths and a dot product, which cancel far from the origin.
__global__ void pull(const float4* bodies, float4* accel, int n, float softening) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float4 p = bodies[i];
  float4 sum = {};
  for (int j = 0; j < n; ++j) {
    const float4 q = bodies[j];
    const float dx = q.x - p.x, dy = q.y - p.y, dz = q.z - p.z;
    const float lengths = p.x * p.x + p.y * p.y + p.z * p.z + q.x * q.x + q.y * q.y + q.z * q.z;
    const float squared = fmaxf(lengths - 2 * (p.x * q.x + p.y * q.y + p.z * q.z), 0.0f);
    const float scale = q.w * powf(squared + softening * softening, -1.5f);
    sum = {sum.x + scale * dx, sum.y + scale * dy, sum.z + scale * dz, 0.0f};
  }
  accel[i] = sum;
}

extern "C" void solve(const float4* bodies, float4* accel, int n, float softening) {
  pull<<<(n + 255) / 256, 256>>>(bodies, accel, n, softening);
}
