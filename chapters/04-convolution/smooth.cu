// A five-tap filter in constant memory. Run it with ./pmpp run chapters/04-convolution/smooth.cu
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

constexpr int TAPS = 5;
__constant__ float weights[TAPS];

__global__ void smooth(const float* in, float* out, int outputs) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= outputs) return;
  float sum = 0.0f;
  for (int tap = 0; tap < TAPS; ++tap) sum += in[i + tap] * weights[tap];
  out[i] = sum;
}

void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

int main() {
  constexpr int INPUTS = 1000, OUTPUTS = INPUTS - TAPS + 1, THREADS = 256;
  const float binomial[TAPS] = {1 / 16.0f, 4 / 16.0f, 6 / 16.0f, 4 / 16.0f, 1 / 16.0f};
  check(cudaMemcpyToSymbol(weights, binomial, sizeof binomial), "copying the weights");

  // A ramp with a ripple, which this filter removes exactly.
  float signal[INPUTS], result[OUTPUTS];
  for (int i = 0; i < INPUTS; ++i) signal[i] = i + (i % 2 == 0 ? 3 : -3);
  float *in, *out;
  check(cudaMalloc(&in, sizeof signal), "allocating the input");
  check(cudaMalloc(&out, sizeof result), "allocating the output");
  check(cudaMemcpy(in, signal, sizeof signal, cudaMemcpyHostToDevice), "copying in");
  smooth<<<(OUTPUTS + THREADS - 1) / THREADS, THREADS>>>(in, out, OUTPUTS);
  check(cudaGetLastError(), "launching smooth");
  check(cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost), "copying out");
  check(cudaFree(in), "freeing the input");
  check(cudaFree(out), "freeing the output");

  int wrong = 0;
  for (int i = 0; i < OUTPUTS; ++i) wrong += result[i] != i + (TAPS - 1) / 2.0f;
  std::printf("%d of %d outputs are off the ramp\n", wrong, OUTPUTS);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
