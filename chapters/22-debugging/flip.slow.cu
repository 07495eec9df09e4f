// flip.cu with a run of neighbouring columns for each thread. It is right, and slow.
#include "image.h"

constexpr int THREADS = 128;
constexpr int WIDEST = 1024;
constexpr int RUN = WIDEST / THREADS;

__global__ void flip(int* pixels, int width) {
  __shared__ int line[WIDEST];
  int* row = &pixels[blockIdx.x * width];
  const int first = threadIdx.x * RUN;
  const int end = min(first + RUN, width);
  for (int col = first; col < end; ++col) line[col] = row[col];
  __syncthreads();  // A thread stores what others have loaded.
  for (int col = first; col < end; ++col) row[col] = line[width - 1 - col];
}

int main(int argc, char** argv) {
  const Image image(argc, argv);
  flip<<<image.height, THREADS>>>(image.pixels, image.width);
  image.expect_flipped();
}
