/// @file
/// The problem that this chapter's programs solve: c = a * transpose(b), where the rows of both a and b run along k.
#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>
#include <cuda_fp16.h>

#include <cstdio>
#include <vector>

constexpr int M = 128, N = 128, K = 448;
constexpr int SIDE = 64;  // of a tile: 64 halves are 128 bytes

struct Product {
  half *a = nullptr, *b = nullptr;
  float* c = nullptr;

  /// Small whole numbers, whose sums are exact.
  static int element(int row, int k, int salt) { return (row * 7 + k * k + k * row / 3 + salt) % 9 - 4; }

  static half* upload(int rows, int salt) {
    std::vector<half> values(static_cast<size_t>(rows) * K);
    for (int i = 0; i < rows * K; ++i) values[i] = element(i / K, i % K, salt);
    half* there = nullptr;
    cudaMalloc(&there, values.size() * sizeof(half));
    cudaMemcpy(there, values.data(), values.size() * sizeof(half), cudaMemcpyHostToDevice);
    return there;
  }

  Product() : a(upload(M, 0)), b(upload(N, 5)) { cudaMalloc(&c, sizeof(float) * M * N); }

  /// Compares c with the CPU's answer, frees all three, and gives the program's exit code.
  int finish() const {
    std::vector<float> sums(static_cast<size_t>(M) * N);
    cudaMemcpy(sums.data(), c, sums.size() * sizeof(float), cudaMemcpyDeviceToHost);
    int right = 0;
    for (int i = 0; i < M * N; ++i) {
      int sum = 0;
      for (int k = 0; k < K; ++k) sum += element(i / N, k, 0) * element(i % N, k, 5);
      right += sums[i] == static_cast<float>(sum) ? 1 : 0;
    }
    std::printf("%d of %d sums are right\n", right, M * N);
    cudaFree(a), cudaFree(b), cudaFree(c);
    return right == M * N ? 0 : 1;
  }
};

/// Tells TMA about a matrix with K columns, which it is to fetch in boxes that are SIDE wide.
inline CUtensorMap map_of(half* matrix, unsigned rows, unsigned box_rows = SIDE) {
  // The function is the driver's. Asking the runtime for it saves linking with that.
  PFN_cuTensorMapEncodeTiled_v12000 encode = nullptr;
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", reinterpret_cast<void**>(&encode), 12000, 0, nullptr);
  const cuuint64_t sizes[] = {K, rows};
  const cuuint64_t strides[] = {K * sizeof(half)};
  const cuuint32_t box[] = {SIDE, box_rows}, steps[] = {1, 1};
  CUtensorMap map{};
  encode(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, matrix, sizes, strides, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
         CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}
