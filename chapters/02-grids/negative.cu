// The negative of a grey image, on a grid of two dimensions that lies the wrong way round.
// Run it with ./pmpp run chapters/02-grids/negative.cu
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

__global__ void negate(const float* in, float* out, int height, int width) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int col = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < height && col < width) out[row * width + col] = 255.0f - in[row * width + col];
}

int main() {
  constexpr int HEIGHT = 45, WIDTH = 70;
  std::vector<float> image(HEIGHT * WIDTH);
  for (int i = 0; i < HEIGHT * WIDTH; ++i) image[i] = i * i % 251;
  std::vector<float> result(image.size());

  float* in;
  float* out;
  check(cudaMalloc(&in, image.size() * sizeof(float)), "allocating in");
  check(cudaMalloc(&out, result.size() * sizeof(float)), "allocating out");
  check(cudaMemcpy(in, image.data(), image.size() * sizeof(float), cudaMemcpyHostToDevice), "copying in");

  const dim3 block(32, 8);
  const dim3 grid((HEIGHT + block.x - 1) / block.x, (WIDTH + block.y - 1) / block.y);
  negate<<<grid, block>>>(in, out, HEIGHT, WIDTH);
  check(cudaGetLastError(), "launching");

  check(cudaMemcpy(result.data(), out, result.size() * sizeof(float), cudaMemcpyDeviceToHost), "copying out");
  check(cudaFree(in), "freeing in");
  check(cudaFree(out), "freeing out");

  int wrong = 0;
  for (int i = 0; i < HEIGHT * WIDTH; ++i) wrong += result[i] != 255.0f - image[i];
  std::printf("%d of %zu pixels are wrong\n", wrong, result.size());
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
