// Step 3: a fifth warp keeps a ring of stages filled, while the other four multiply.
#include "hopper.cuh"

constexpr int STAGES = 3, STEPS = K / SIDE;

struct Ring {
  Tile a[STAGES], b[STAGES];
  Mbarrier full[STAGES], empty[STAGES];
};

__device__ void produce(Ring& ring, const CUtensorMap& a, const CUtensorMap& b) {
  for (int step = 0; step < STEPS; ++step) {
    const int stage = step % STAGES, lap = step / STAGES;
    ring.empty[stage].await(lap - 1);
    ring.full[stage].arrive_and_expect(2 * sizeof(Tile));
    start_load(&ring.a[stage], a, blockIdx.x * SIDE, step * SIDE, ring.full[stage]);
    start_load(&ring.b[stage], b, blockIdx.y * SIDE, step * SIDE, ring.full[stage]);
  }
}

__device__ void consume(Ring& ring, float* c) {
  float sums[32] = {};
  for (int step = 0; step < STEPS; ++step) {
    const int stage = step % STAGES, lap = step / STAGES;
    ring.full[stage].await(lap);
    start_tile_product(sums, ring.a[stage], ring.b[stage]);
    await_products<1>(sums);
    if (step > 0 && threadIdx.x == 0) ring.empty[(step - 1) % STAGES].arrive();
  }
  await_products<0>(sums);
  store_sums(sums, c);
}

__global__ void multiply(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b, float* c) {
  extern __shared__ Ring ring[];
  if (threadIdx.x < STAGES) ring->full[threadIdx.x].init(1), ring->empty[threadIdx.x].init(1), proxy_fence();
  __syncthreads();  // Nobody may use a barrier that is not set up.
  if (threadIdx.x < WARPGROUP) consume(*ring, c);
  if (threadIdx.x == WARPGROUP) produce(*ring, a, b);
}

int main() {
  const Product product;
  cudaFuncSetAttribute(multiply, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Ring));
  multiply<<<dim3(M / SIDE, N / SIDE), WARPGROUP + 32, sizeof(Ring)>>>(map_of(product.a, M), map_of(product.b, N),
                                                                       product.c);
  return product.finish();
}
