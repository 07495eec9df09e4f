// matmul, naive: each warp computes one 16 x 16 fragment of c on the tensor cores, straight from global memory.
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <mma.h>

namespace wmma = nvcuda::wmma;

constexpr int SIDE = 16;

// A block is one warp.
__global__ void multiply(const half* a, const half* b, half* c, int n, int k) {
  const int top = blockIdx.y * SIDE, left = blockIdx.x * SIDE;
  wmma::fragment<wmma::matrix_a, SIDE, SIDE, SIDE, half, wmma::row_major> a_part;
  wmma::fragment<wmma::matrix_b, SIDE, SIDE, SIDE, half, wmma::row_major> b_part;
  wmma::fragment<wmma::accumulator, SIDE, SIDE, SIDE, float> sums;

  wmma::fill_fragment(sums, 0.0f);
  for (int start = 0; start < k; start += SIDE) {
    wmma::load_matrix_sync(a_part, a + top * k + start, k);
    wmma::load_matrix_sync(b_part, b + start * n + left, n);
    wmma::mma_sync(sums, a_part, b_part, sums);
  }

  // A fragment of floats can only be stored as floats, so the sums pass through shared memory to become halves.
  __shared__ __align__(32) float staged[SIDE][SIDE];
  wmma::store_matrix_sync(&staged[0][0], sums, SIDE, wmma::mem_row_major);
  __syncwarp();  // A lane reads sums that other lanes stored.
  for (int i = threadIdx.x; i < SIDE * SIDE; i += 32)
    c[(top + i / SIDE) * n + left + i % SIDE] = __float2half(staged[i / SIDE][i % SIDE]);
}

extern "C" void solve(const half* a, const half* b, half* c, int m, int n, int k) {
  multiply<<<dim3(n / SIDE, m / SIDE), 32>>>(a, b, c, n, k);
}
