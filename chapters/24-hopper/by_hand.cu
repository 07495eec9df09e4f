// Step 1: wgmma multiplies tiles that the threads have stored.
#include "hopper.cuh"

__device__ void fill(Tile& tile, const half* corner) {
  for (int i = threadIdx.x; i < SIDE * 8; i += WARPGROUP) {
    const int row = i / 8, chunk = i % 8;
    const uint4 eight = *reinterpret_cast<const uint4*>(&corner[row * K + chunk * 8]);
    *reinterpret_cast<uint4*>(&tile.rows[row][(chunk ^ row % 8) * 8]) = eight;
  }
}

__global__ void multiply(const half* a, const half* b, float* c) {
  __shared__ Tile a_tile, b_tile;
  float sums[32] = {};
  for (int k = 0; k < K; k += SIDE) {
    fill(a_tile, &a[blockIdx.x * SIDE * K + k]);
    fill(b_tile, &b[blockIdx.y * SIDE * K + k]);
    proxy_fence();
    __syncthreads();  // The product reads what every thread stored.
    start_tile_product(sums, a_tile, b_tile);
    await_products<0>(sums);
  }
  store_sums(sums, c);
}

int main() {
  const Product product;
  multiply<<<dim3(M / SIDE, N / SIDE), WARPGROUP>>>(product.a, product.b, product.c);
  return product.finish();
}
