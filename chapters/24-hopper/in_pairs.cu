// Step 4: two blocks, one above the other, need the same tiles of b. Each fetches half of one, for both.
#include "hopper.cuh"

constexpr int PAIR = 2;

__global__ void __cluster_dims__(PAIR)
    multiply(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b, float* c) {
  __shared__ Tile a_tile, b_tile;
  __shared__ Mbarrier full, empty;
  if (threadIdx.x == 0) full.init(1), empty.init(PAIR), proxy_fence();
  sync_cluster();  // The other block uses these barriers too.

  const int share = blockIdx.x % PAIR * (SIDE / PAIR);
  float sums[32] = {};
  for (int step = 0; step < K / SIDE; ++step) {
    if (threadIdx.x == 0) {
      empty.await(step - 1);
      full.arrive_and_expect(2 * sizeof(Tile));
      start_load(&a_tile, a, blockIdx.x * SIDE, step * SIDE, full);
      start_load_for_pair(b_tile.rows[share], b, blockIdx.y * SIDE + share, step * SIDE, full);
    }
    full.await(step);
    start_tile_product(sums, a_tile, b_tile);
    await_products<0>(sums);
    if (threadIdx.x < PAIR) empty.arrive_in(threadIdx.x);
  }
  store_sums(sums, c);
  sync_cluster();  // The other block may not have made its last arrival here.
}

int main() {
  const Product product;
  multiply<<<dim3(M / SIDE, N / SIDE), WARPGROUP>>>(map_of(product.a, M), map_of(product.b, N, SIDE / PAIR), product.c);
  return product.finish();
}
