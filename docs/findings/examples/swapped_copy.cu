// The source and the destination of a copy have changed places.
#include <cstdio>

__global__ void answer(int* out) { *out = 42; }

int main() {
  int on_host = 0;
  int* on_device;
  cudaMalloc(&on_device, sizeof(int));
  answer<<<1, 1>>>(on_device);
  cudaMemcpy(on_device, &on_host, sizeof(int), cudaMemcpyDeviceToHost);
  std::printf("the answer is %d\n", on_host);
  cudaFree(on_device);
}
