// Flips an image from left to right, in place. A block takes one row through shared memory.
#include "image.h"

constexpr int THREADS = 128;
constexpr int WIDEST = 1024;

__global__ void flip(int* pixels, int width) {
  __shared__ int line[WIDEST];
  int* row = &pixels[blockIdx.x * width];
  for (int col = threadIdx.x; col < width; col += THREADS) line[col] = row[col];
  __syncthreads();  // A thread stores what others have loaded.
  for (int col = threadIdx.x; col < width; col += THREADS) row[col] = line[width - 1 - col];
}

int main(int argc, char** argv) {
  const Image image(argc, argv);
  flip<<<image.height, THREADS>>>(image.pixels, image.width);
  image.expect_flipped();
}
