// Each pixel becomes the brightest of the 5 x 5 around it, in a pass across and a pass down.
// Run it with ./pmpp run chapters/02-grids/dilate.cu
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

constexpr int HEIGHT = 40, WIDTH = 64, RADIUS = 2;

__global__ void brightest_across(const float* in, float* out) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  float brightest = 0.0f;
  for (int x = max(col - RADIUS, 0); x <= min(col + RADIUS, WIDTH - 1); ++x)
    brightest = fmaxf(brightest, in[row * WIDTH + x]);
  out[row * WIDTH + col] = brightest;
}

__global__ void brightest_down(const float* in, float* out) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  float brightest = 0.0f;
  for (int y = max(row - RADIUS, 0); y <= min(row + RADIUS, HEIGHT - 1); ++y)
    brightest = fmaxf(brightest, in[y * WIDTH + col]);
  out[row * WIDTH + col] = brightest;
}

int main() {
  constexpr int STAR_ROW = 1, STAR_COL = 31;
  std::vector<float> image(HEIGHT * WIDTH);
  image[STAR_ROW * WIDTH + STAR_COL] = 1.0f;
  std::vector<float> result(image.size());

  float* in;
  float* out;
  check(cudaMalloc(&in, image.size() * sizeof(float)), "allocating in");
  check(cudaMalloc(&out, result.size() * sizeof(float)), "allocating out");
  check(cudaMemcpy(in, image.data(), image.size() * sizeof(float), cudaMemcpyHostToDevice), "copying in");

  const dim3 block(32, 8), grid(WIDTH / block.x, HEIGHT / block.y);  // They fit exactly, so no thread needs a guard.
  float* scratch;
  check(cudaMallocAsync(&scratch, sizeof(float) * HEIGHT * WIDTH, 0), "allocating scratch");
  brightest_across<<<grid, block>>>(in, scratch);
  // This launch starts only when every block of the one before has finished.
  brightest_down<<<grid, block>>>(scratch, out);
  check(cudaFreeAsync(scratch, 0), "freeing scratch");
  check(cudaGetLastError(), "launching");

  check(cudaMemcpy(result.data(), out, result.size() * sizeof(float), cudaMemcpyDeviceToHost), "copying out");
  check(cudaFree(in), "freeing in");
  check(cudaFree(out), "freeing out");

  int wrong = 0;
  for (int i = 0; i < HEIGHT * WIDTH; ++i) {
    const bool near_star = std::abs(i / WIDTH - STAR_ROW) <= RADIUS && std::abs(i % WIDTH - STAR_COL) <= RADIUS;
    wrong += result[i] != (near_star ? 1.0f : 0.0f);
  }
  std::printf("%d of %zu pixels are wrong\n", wrong, result.size());
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
