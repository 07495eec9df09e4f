// Step 2: TMA fetches the tiles, on one thread's order.
#include "hopper.cuh"

__global__ void multiply(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b, float* c) {
  __shared__ Tile a_tile, b_tile;
  __shared__ Mbarrier full;
  if (threadIdx.x == 0) full.init(1), proxy_fence();
  __syncthreads();  // Nobody may wait at a barrier that is not set up.

  float sums[32] = {};
  for (int step = 0; step < K / SIDE; ++step) {
    if (threadIdx.x == 0) {
      full.arrive_and_expect(2 * sizeof(Tile));
      start_load(&a_tile, a, blockIdx.x * SIDE, step * SIDE, full);
      start_load(&b_tile, b, blockIdx.y * SIDE, step * SIDE, full);
    }
    full.await(step);
    start_tile_product(sums, a_tile, b_tile);
    await_products<0>(sums);
  }
  store_sums(sums, c);
}

int main() {
  const Product product;
  multiply<<<dim3(M / SIDE, N / SIDE), WARPGROUP>>>(map_of(product.a, M), map_of(product.b, N), product.c);
  return product.finish();
}
