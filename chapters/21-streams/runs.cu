// Expands run-length coded text. Each run gets a grid of its own size, launched from the GPU.
#include <cuda_runtime.h>

#include <cstdio>

constexpr int RUNS = 4;
constexpr int LENGTH = 40;
constexpr int THREADS = 32;

__global__ void repeat(char letter, char* text, int length) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < length) text[i] = letter;
}

__global__ void expand(const char* letters, const int* starts, char* text) {
  const int run = threadIdx.x;
  const int length = starts[run + 1] - starts[run];
  const int blocks = (length + THREADS - 1) / THREADS;
  repeat<<<blocks, THREADS, 0, cudaStreamFireAndForget>>>(letters[run], text + starts[run], length);
}

int main() {
  const int starts[RUNS + 1] = {0, 2, 3, 37, LENGTH};
  char *device_letters, *device_text;
  int* device_starts;
  cudaMalloc(&device_letters, RUNS);
  cudaMalloc(&device_starts, sizeof starts);
  cudaMalloc(&device_text, LENGTH);
  cudaMemcpy(device_letters, "abcd", RUNS, cudaMemcpyHostToDevice);
  cudaMemcpy(device_starts, starts, sizeof starts, cudaMemcpyHostToDevice);

  expand<<<1, RUNS>>>(device_letters, device_starts, device_text);
  char text[LENGTH + 1] = {};
  cudaMemcpy(text, device_text, LENGTH, cudaMemcpyDeviceToHost);
  std::puts(text);

  cudaFree(device_letters);
  cudaFree(device_starts);
  cudaFree(device_text);
}
