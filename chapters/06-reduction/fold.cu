// Folds a warp in half five times. Each lane starts with a bit of its own, so its value shows whom it has heard from.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void fold() {
  const int lane = threadIdx.x;
  unsigned heard = 1u << lane;
  for (int distance = 16; distance > 0; distance /= 2) {
    heard |= __shfl_down_sync(0xffffffff, heard, distance);
    const unsigned of_lane_20 = __shfl_sync(0xffffffff, heard, 20);
    if (lane == 0) printf("distance %2d: lane 0 has %08x, lane 20 has %08x\n", distance, heard, of_lane_20);
  }
}

int main() {
  fold<<<1, 32>>>();
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
