// Offers an allocation to another process, which the emulator does not do.

__global__ void step(int* count) { *count = 1; }

int main() {
  int* count;
  cudaMalloc(&count, sizeof(int));
  cudaIpcMemHandle_t handle;
  cudaIpcGetMemHandle(&handle, count);
  step<<<1, 1>>>(count);
  cudaFree(count);
}
