// The gradient of a bias is the sum of each column of dy. This adds them up in strips of three heights.
// Run it with ./pmpp run chapters/19-training/bias_gradient.cu
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int ROWS = 512, COLS = 128;
__device__ int atomics;

// A block has a thread for each column, and takes `strip` rows.
__global__ void sum_columns(const float* dy, float* dbias, int strip) {
  const int top = blockIdx.x * strip, bottom = min(top + strip, ROWS);
  float sum = 0.0f;
  for (int row = top; row < bottom; ++row) sum += dy[row * COLS + threadIdx.x];
  atomicAdd(&dbias[threadIdx.x], sum);

  if (threadIdx.x == 0) atomicAdd(&atomics, COLS);
}

void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

int main() {
  // Small whole numbers, whose sums are exact in any order.
  std::vector<float> values(ROWS * COLS), expected(COLS), sums(COLS);
  for (int i = 0; i < ROWS * COLS; ++i) expected[i % COLS] += values[i] = static_cast<float>(i % 7);

  float *dy = nullptr, *dbias = nullptr;
  check(cudaMalloc(&dy, values.size() * sizeof(float)), "allocating dy");
  check(cudaMalloc(&dbias, COLS * sizeof(float)), "allocating dbias");
  check(cudaMemcpy(dy, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice), "copying in");

  bool right = true;
  std::printf("strip  blocks  atomics  sums\n");
  for (const int strip : {1, 32, ROWS}) {
    const int blocks = (ROWS + strip - 1) / strip;
    int count = 0;
    check(cudaMemcpyToSymbol(atomics, &count, sizeof count), "clearing the count");
    check(cudaMemset(dbias, 0, COLS * sizeof(float)), "clearing dbias");
    sum_columns<<<blocks, COLS>>>(dy, dbias, strip);
    check(cudaGetLastError(), "launching sum_columns");
    check(cudaMemcpy(sums.data(), dbias, COLS * sizeof(float), cudaMemcpyDeviceToHost), "copying out");
    check(cudaMemcpyFromSymbol(&count, atomics, sizeof count), "reading the count");
    std::printf("%5d  %6d  %7d  %s\n", strip, blocks, count, sums == expected ? "right" : "wrong");
    right = right && sums == expected;
  }
  check(cudaFree(dy), "freeing dy");
  check(cudaFree(dbias), "freeing dbias");
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
