// Doubles an array, four floats to a load.
#include <cuda_runtime.h>

#include <cstdio>
#include <numeric>
#include <vector>

constexpr int N = 10003;
constexpr int THREADS = 256;

__global__ void double_all(float* x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4* fours = reinterpret_cast<float4*>(x);
  if (i < n / 4) {
    const float4 v = fours[i];
    fours[i] = make_float4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
  }
  if (i < n % 4) x[n - 1 - i] *= 2;
}

int main() {
  std::vector<float> x(N);
  std::iota(x.begin(), x.end(), 0.0f);
  float* device_x;
  cudaMalloc(&device_x, N * sizeof(float));
  cudaMemcpy(device_x, x.data(), N * sizeof(float), cudaMemcpyHostToDevice);
  double_all<<<N / 4 / THREADS + 1, THREADS>>>(device_x, N);
  cudaMemcpy(x.data(), device_x, N * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(device_x);

  int wrong = 0;
  for (int i = 0; i < N; ++i) wrong += x[i] != static_cast<float>(2 * i);
  std::printf("%d of %d are wrong\n", wrong, N);
  return wrong == 0 ? 0 : 1;
}
