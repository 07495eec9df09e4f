// The envelope of a signal: the greatest size of any sample within 8 places of each one.
// Run it with ./pmpp run chapters/04-convolution/envelope.cu
#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

constexpr int TILE = 128, REACH = 8;
constexpr int SAMPLES = 5 * TILE;

__global__ void envelope(const float* in, float* out) {
  __shared__ float patch[REACH + TILE + REACH];
  const int start = blockIdx.x * TILE;
  for (int p = threadIdx.x; p < REACH + TILE + REACH; p += TILE)
    patch[p] = fabsf(in[min(max(start - REACH + p, 0), SAMPLES - 1)]);
  __syncthreads();  // A window holds samples that other threads load: wait until they have.

  float loudest = 0.0f;
  for (int p = 0; p <= 2 * REACH; ++p) loudest = fmaxf(loudest, patch[threadIdx.x + p]);
  out[start + threadIdx.x] = loudest;
}

int main() {
  std::vector<float> signal(SAMPLES);
  for (int i = 0; i < SAMPLES; ++i) signal[i] = i * i % 251 - 125;
  std::vector<float> result(SAMPLES);

  float* in;
  float* out;
  check(cudaMalloc(&in, signal.size() * sizeof(float)), "allocating in");
  check(cudaMalloc(&out, result.size() * sizeof(float)), "allocating out");
  check(cudaMemcpy(in, signal.data(), signal.size() * sizeof(float), cudaMemcpyHostToDevice), "copying in");

  envelope<<<SAMPLES / TILE, TILE>>>(in, out);
  check(cudaGetLastError(), "launching");

  check(cudaMemcpy(result.data(), out, result.size() * sizeof(float), cudaMemcpyDeviceToHost), "copying out");
  check(cudaFree(in), "freeing in");
  check(cudaFree(out), "freeing out");

  int wrong = 0;
  for (int i = 0; i < SAMPLES; ++i) {
    float expected = 0.0f;
    for (int j = std::max(i - REACH, 0); j <= std::min(i + REACH, SAMPLES - 1); ++j)
      expected = std::max(expected, std::abs(signal[j]));
    wrong += result[i] != expected;
  }
  std::printf("%d of %zu samples are wrong\n", wrong, result.size());
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
