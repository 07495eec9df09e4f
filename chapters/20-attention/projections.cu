// How far each of 16 vectors b reaches along each of 16 vectors a: their dot product, over the length of a.
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <mma.h>

#include <cstdio>

namespace wmma = nvcuda::wmma;

constexpr int N = 16;

// One warp. Both inputs have a vector in each row.
__global__ void project(const half* a, const half* b, float* reach) {
  wmma::fragment<wmma::matrix_a, N, N, N, half, wmma::row_major> a_rows;
  wmma::fragment<wmma::matrix_b, N, N, N, half, wmma::col_major> b_columns;
  wmma::fragment<wmma::accumulator, N, N, N, float> dots, by_row;
  wmma::load_matrix_sync(a_rows, a, N);
  wmma::load_matrix_sync(b_columns, b, N);
  wmma::fill_fragment(dots, 0.0f);
  wmma::mma_sync(dots, a_rows, b_columns, dots);

  __shared__ __align__(32) float spread[N][N];
  if (threadIdx.x < N) {
    float squares = 0.0f;
    for (int d = 0; d < N; ++d) squares += __half2float(a[threadIdx.x * N + d]) * __half2float(a[threadIdx.x * N + d]);
    for (int col = 0; col < N; ++col) spread[threadIdx.x][col] = rsqrtf(squares);
  }
  __syncwarp();  // The fragment holds numbers that other lanes stored.
  wmma::load_matrix_sync(by_row, &spread[0][0], N, wmma::mem_row_major);
  for (int i = 0; i < dots.num_elements; ++i) dots.x[i] *= by_row.x[i];

  wmma::store_matrix_sync(reach, dots, N, wmma::mem_row_major);
}

int main() {
  half *a, *b;
  float* reach;
  cudaMallocManaged(&a, N * N * sizeof(half));
  cudaMallocManaged(&b, N * N * sizeof(half));
  cudaMallocManaged(&reach, N * N * sizeof(float));
  // Vector i of a lies along axis i, and is i + 1 long. Element d of vector j of b is 100 j + d.
  for (int row = 0; row < N; ++row) {
    for (int d = 0; d < N; ++d) {
      a[row * N + d] = __int2half_rn(d == row ? row + 1 : 0);
      b[row * N + d] = __int2half_rn(100 * row + d);
    }
  }
  project<<<1, 32>>>(a, b, reach);
  cudaDeviceSynchronize();
  for (const int i : {0, 1, 9})
    printf("along a[%d]: %.0f %.0f %.0f\n", i, reach[i * N], reach[i * N + 1], reach[i * N + 2]);
  cudaFree(a);
  cudaFree(b);
  cudaFree(reach);
}
