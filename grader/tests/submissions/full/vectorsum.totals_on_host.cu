// expect: pass
// Blocks of one warp store their totals, and the host adds those up.
#include <vector>

__global__ void add_up(const float* x, float* totals, int n) {
  const int i = blockIdx.x * 32 + threadIdx.x;
  float value = i < n ? x[i] : 0.0f;
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_down_sync(0xffffffff, value, distance);
  if (threadIdx.x == 0) totals[blockIdx.x] = value;
}

extern "C" void solve(const float* x, float* sum, int n) {
  std::vector<float> totals((n + 31) / 32);
  float* on_device;
  cudaMalloc(&on_device, totals.size() * sizeof(float));
  add_up<<<totals.size(), 32>>>(x, on_device, n);
  cudaMemcpy(totals.data(), on_device, totals.size() * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(on_device);
  float total = 0.0f;
  for (const float part : totals) total += part;
  cudaMemcpy(sum, &total, sizeof total, cudaMemcpyHostToDevice);
}
