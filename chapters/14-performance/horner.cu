// Evaluates one polynomial at many points, with one point for each thread and then with four.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

constexpr int N = 4096;
constexpr int TERMS = 64;
constexpr int THREADS = 128;

// The number of points must be a multiple of POINTS * THREADS.
template <int POINTS>
__global__ void evaluate(const float* coefficients, const float* x, float* y) {
  const int base = blockIdx.x * POINTS * THREADS + threadIdx.x;
  float at[POINTS], value[POINTS] = {};
  for (int p = 0; p < POINTS; ++p) at[p] = x[base + p * THREADS];
  for (int term = 0; term < TERMS; ++term) {
    const float coefficient = coefficients[term];
    for (int p = 0; p < POINTS; ++p) value[p] = value[p] * at[p] + coefficient;
  }
  for (int p = 0; p < POINTS; ++p) y[base + p * THREADS] = value[p];
}

template <int POINTS>
std::vector<float> values(const float* coefficients, const float* x, float* y) {
  evaluate<POINTS><<<N / (POINTS * THREADS), THREADS>>>(coefficients, x, y);
  std::vector<float> result(N);
  cudaMemcpy(result.data(), y, N * sizeof(float), cudaMemcpyDeviceToHost);
  return result;
}

int main() {
  std::vector<float> ramp(N);
  for (int i = 0; i < N; ++i) ramp[i] = static_cast<float>(i) / N;
  float *x, *y;
  cudaMalloc(&x, N * sizeof(float));
  cudaMalloc(&y, N * sizeof(float));
  cudaMemcpy(x, ramp.data(), N * sizeof(float), cudaMemcpyHostToDevice);
  // The start of the ramp serves as the coefficients too.
  const std::vector<float> by_ones = values<1>(x, x, y), by_fours = values<4>(x, x, y);
  cudaFree(x);
  cudaFree(y);
  std::puts(by_ones == by_fours ? "the values agree" : "the values differ");
  return by_ones == by_fours ? 0 : 1;
}
