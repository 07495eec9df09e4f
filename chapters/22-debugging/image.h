/// @file
/// A test image for the programs that flip one. Each pixel says where it started: 3042 was in row 3, column 42.
#pragma once

#include <cuda_runtime.h>

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

/// Ends the program if a call has failed, or a kernel before it.
inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

struct Image {
  int height = 6;
  int width = 1000;
  int* pixels = nullptr;  ///< on the GPU

  /// The program's argument, if it has one, is the height.
  Image(int argc, char** argv) {
    if (argc > 1) height = std::stoi(argv[1]);
    std::vector<int> start(static_cast<size_t>(height) * width);
    for (int i = 0; i < height * width; ++i) start[i] = i;
    check(cudaMalloc(&pixels, start.size() * sizeof(int)));
    check(cudaMemcpy(pixels, start.data(), start.size() * sizeof(int), cudaMemcpyHostToDevice));
  }
  Image(const Image&) = delete;
  Image& operator=(const Image&) = delete;
  ~Image() { cudaFree(pixels); }

  /// Prints the first few wrong pixels, and aborts if there are any.
  void expect_flipped() const {
    check(cudaGetLastError());
    std::vector<int> got(static_cast<size_t>(height) * width);
    check(cudaMemcpy(got.data(), pixels, got.size() * sizeof(int), cudaMemcpyDeviceToHost));
    int wrong = 0;
    for (int i = 0; i < height * width; ++i) {
      const int row = i / width, col = i % width;
      const int expected = row * width + (width - 1 - col);
      if (got[i] != expected && ++wrong <= 3) std::printf("[%d][%d] is %d, not %d\n", row, col, got[i], expected);
    }
    std::printf("%d of %d pixels are wrong\n", wrong, height * width);
    std::fflush(stdout);
    assert(wrong == 0);
  }
};
