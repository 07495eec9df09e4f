// Heat spreads round a ring of cells, for eight steps in one pass over global memory.
// Run it with ./pmpp run chapters/04-convolution/ring.cu
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

constexpr int THREADS = 128, STEPS = 8;
constexpr int TILE = THREADS - 2 * STEPS;
constexpr int CELLS = 3 * TILE;

__global__ void spread(const float* in, float* out) {
  __shared__ float lines[2][THREADS];
  const int t = threadIdx.x, cell = (blockIdx.x * TILE + CELLS - STEPS + t) % CELLS;

  float heat = in[cell];
  for (int done = 0; done < STEPS; ++done) {
    float* line = lines[done % 2];
    line[t] = heat;
    __syncthreads();  // No thread may read its neighbours' cells before they are written.
    if (t > 0 && t < THREADS - 1) heat = (line[t - 1] + 2 * heat + line[t + 1]) / 4;
  }
  if (t >= STEPS && t < STEPS + TILE) out[cell] = heat;
}

int main() {
  // Eight steps add 16 bits to these numbers, so float holds every one exactly.
  std::vector<float> ring(CELLS);
  for (int i = 0; i < CELLS; ++i) ring[i] = i * i % 61;
  std::vector<float> result(CELLS);

  float* in;
  float* out;
  check(cudaMalloc(&in, ring.size() * sizeof(float)), "allocating in");
  check(cudaMalloc(&out, result.size() * sizeof(float)), "allocating out");
  check(cudaMemcpy(in, ring.data(), ring.size() * sizeof(float), cudaMemcpyHostToDevice), "copying in");

  spread<<<CELLS / TILE, THREADS>>>(in, out);
  check(cudaGetLastError(), "launching");

  check(cudaMemcpy(result.data(), out, result.size() * sizeof(float), cudaMemcpyDeviceToHost), "copying out");
  check(cudaFree(in), "freeing in");
  check(cudaFree(out), "freeing out");

  int wrong = 0;
  for (int step = 0; step < STEPS; ++step) {
    const std::vector<float> old = ring;
    for (int i = 0; i < CELLS; ++i) ring[i] = (old[(i + CELLS - 1) % CELLS] + 2 * old[i] + old[(i + 1) % CELLS]) / 4;
  }
  for (int i = 0; i < CELLS; ++i) wrong += result[i] != ring[i];
  std::printf("%d of %zu cells are wrong\n", wrong, result.size());
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
