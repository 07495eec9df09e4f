// Stretches an image's contrast, in three stages that leave their results on the GPU.
// Run it with ./pmpp run chapters/05-histogram/stretch.cu
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

constexpr int LEVELS = 256, THREADS = 256;

// `ends[0]` becomes the distance of the darkest pixel from white, and `ends[1]` that of the brightest from black.
__global__ void find_ends(const unsigned char* in, int* ends, int n) {
  __shared__ int block_ends[2];
  if (threadIdx.x < 2) block_ends[threadIdx.x] = 0;
  __syncthreads();  // No thread may update an end that another has yet to clear.

  int darkest = 255, brightest = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    darkest = min(darkest, in[i]);
    brightest = max(brightest, in[i]);
  }
  atomicMax(&block_ends[0], 255 - darkest);
  atomicMax(&block_ends[1], brightest);
  __syncthreads();  // No thread may merge an end that others still update.

  if (threadIdx.x < 2) atomicMax(&ends[threadIdx.x], block_ends[threadIdx.x]);
}

__global__ void plan_levels(const int* ends, unsigned char* table) {
  const int level = threadIdx.x, darkest = 255 - ends[0], brightest = ends[1];
  table[level] = darkest == brightest ? level : 255 * (level - darkest) / (brightest - darkest);
}

__global__ void repaint(const unsigned char* in, const unsigned char* table, unsigned char* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = table[in[i]];
}

int main() {
  constexpr int PIXELS = 5000, BLOCKS = 3;
  std::vector<unsigned char> image(PIXELS);
  for (int i = 0; i < PIXELS; ++i) image[i] = 100 + i % 52;
  std::vector<unsigned char> result(PIXELS);

  unsigned char* in;
  unsigned char* out;
  check(cudaMalloc(&in, image.size()), "allocating in");
  check(cudaMalloc(&out, result.size()), "allocating out");
  check(cudaMemcpy(in, image.data(), image.size(), cudaMemcpyHostToDevice), "copying in");

  int* ends;
  unsigned char* table;
  check(cudaMallocAsync(&ends, 2 * sizeof(int), 0), "allocating ends");
  check(cudaMallocAsync(&table, LEVELS, 0), "allocating table");
  check(cudaMemsetAsync(ends, 0, 2 * sizeof(int)), "clearing ends");
  find_ends<<<BLOCKS, THREADS>>>(in, ends, PIXELS);
  plan_levels<<<1, LEVELS>>>(ends, table);
  repaint<<<BLOCKS, THREADS>>>(in, table, out, PIXELS);
  check(cudaFreeAsync(ends, 0), "freeing ends");
  check(cudaFreeAsync(table, 0), "freeing table");
  check(cudaGetLastError(), "launching");

  check(cudaMemcpy(result.data(), out, result.size(), cudaMemcpyDeviceToHost), "copying out");
  check(cudaFree(in), "freeing in");
  check(cudaFree(out), "freeing out");

  int wrong = 0;
  for (int i = 0; i < PIXELS; ++i) wrong += result[i] != 5 * (i % 52);
  std::printf("%d of %zu pixels are wrong\n", wrong, result.size());
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
