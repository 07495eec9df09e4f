// Finds the edges in an image with a five-point stencil. Each block marches through the rows of a strip.
// Run it with ./pmpp run chapters/04-convolution/edges.cu
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

constexpr int THREADS = 64, STRIP = THREADS - 2;  // The first and the last thread only load.
constexpr int CLIMB = 16;
constexpr int HEIGHT = 2 * CLIMB, WIDTH = 2 * STRIP;

__host__ __device__ float pixel(const float* image, int y, int x) {
  return y >= 0 && y < HEIGHT && x >= 0 && x < WIDTH ? image[y * WIDTH + x] : 0.0f;
}

__global__ void find_edges(const float* in, float* out) {
  __shared__ float line[THREADS];
  const int t = threadIdx.x, x = blockIdx.x * STRIP + t - 1, start = blockIdx.y * CLIMB;

  float below = pixel(in, start - 1, x), here = pixel(in, start, x);
  for (int y = start; y < start + CLIMB; ++y) {
    const float above = pixel(in, y + 1, x);
    line[t] = here;
    __syncthreads();  // No thread may read its neighbours' pixels before they are written.

    if (t >= 1 && t <= STRIP) out[y * WIDTH + x] = 4 * here - (line[t - 1] + line[t + 1] + below + above);
    __syncthreads();  // No thread may overwrite its pixel while a neighbour still needs it.
    below = here;
    here = above;
  }
}

int main() {
  std::vector<float> image(HEIGHT * WIDTH);
  for (int i = 0; i < HEIGHT * WIDTH; ++i) image[i] = i * i % 251;
  std::vector<float> result(image.size());

  float* in;
  float* out;
  check(cudaMalloc(&in, image.size() * sizeof(float)), "allocating in");
  check(cudaMalloc(&out, result.size() * sizeof(float)), "allocating out");
  check(cudaMemcpy(in, image.data(), image.size() * sizeof(float), cudaMemcpyHostToDevice), "copying in");

  find_edges<<<dim3(WIDTH / STRIP, HEIGHT / CLIMB), THREADS>>>(in, out);
  check(cudaGetLastError(), "launching");

  check(cudaMemcpy(result.data(), out, result.size() * sizeof(float), cudaMemcpyDeviceToHost), "copying out");
  check(cudaFree(in), "freeing in");
  check(cudaFree(out), "freeing out");

  int wrong = 0;
  for (int i = 0; i < HEIGHT * WIDTH; ++i) {
    const auto at = [&](int dy, int dx) { return pixel(image.data(), i / WIDTH + dy, i % WIDTH + dx); };
    wrong += result[i] != 4 * at(0, 0) - at(0, -1) - at(0, 1) - at(-1, 0) - at(1, 0);
  }
  std::printf("%d of %zu pixels are wrong\n", wrong, result.size());
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
