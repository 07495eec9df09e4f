// expect: wrong-result
// The accumulator fragment holds halves, so that it can be stored straight to c.
#include <cuda_fp16.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

__global__ void multiply(const half* a, const half* b, half* c, int n, int k) {
  const int top = blockIdx.y * 16, left = blockIdx.x * 16;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a_part;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b_part;
  wmma::fragment<wmma::accumulator, 16, 16, 16, half> sums;
  wmma::fill_fragment(sums, 0.0f);
  for (int p = 0; p < k; p += 16) {
    wmma::load_matrix_sync(a_part, a + top * k + p, k);
    wmma::load_matrix_sync(b_part, b + p * n + left, n);
    wmma::mma_sync(sums, a_part, b_part, sums);
  }
  wmma::store_matrix_sync(c + top * n + left, sums, n, wmma::mem_row_major);
}

extern "C" void solve(const half* a, const half* b, half* c, int m, int n, int k) {
  multiply<<<dim3(n / 16, m / 16), 32>>>(a, b, c, n, k);
}
