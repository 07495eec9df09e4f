// A whole CUDA program: y = a * x + y. Run it with ./pmpp run chapters/01-data-parallelism/saxpy.cu
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

__global__ void saxpy(float a, const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

int main() {
  constexpr int N = 1000, THREADS = 256;
  std::vector<float> x(N), y(N, 1.0f);
  for (int i = 0; i < N; ++i) x[i] = i;

  const size_t bytes = N * sizeof(float);
  float *device_x, *device_y;
  check(cudaMalloc(&device_x, bytes), "allocating x");
  check(cudaMalloc(&device_y, bytes), "allocating y");
  check(cudaMemcpy(device_x, x.data(), bytes, cudaMemcpyHostToDevice), "copying x in");
  check(cudaMemcpy(device_y, y.data(), bytes, cudaMemcpyHostToDevice), "copying y in");

  saxpy<<<(N + THREADS - 1) / THREADS, THREADS>>>(2.0f, device_x, device_y, N);
  check(cudaGetLastError(), "launching saxpy");
  check(cudaDeviceSynchronize(), "running saxpy");

  check(cudaMemcpy(y.data(), device_y, bytes, cudaMemcpyDeviceToHost), "copying y out");
  check(cudaFree(device_x), "freeing x");
  check(cudaFree(device_y), "freeing y");

  int wrong = 0;
  for (int i = 0; i < N; ++i) wrong += y[i] != 2.0f * i + 1.0f;
  std::printf("%d of %d elements are wrong\n", wrong, N);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
