// nbody, naive: a thread for each body, which loads every other and pays for a root and a division each time.
#include <cuda_runtime.h>

constexpr int THREADS = 256;

__global__ void pull(const float4* bodies, float4* accel, int n, float softening) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float4 own = bodies[i];
  float4 sum = {};
  for (int j = 0; j < n; ++j) {
    const float4 other = bodies[j];
    const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
    const float squared = dx * dx + dy * dy + dz * dz + softening * softening;
    const float cubed = squared * sqrtf(squared);
    sum.x += other.w * dx / cubed;
    sum.y += other.w * dy / cubed;
    sum.z += other.w * dz / cubed;
  }
  accel[i] = sum;
}

extern "C" void solve(const float4* bodies, float4* accel, int n, float softening) {
  pull<<<(n + THREADS - 1) / THREADS, THREADS>>>(bodies, accel, n, softening);
}
