// Blocks of a cluster pass rows round a ring, through one another's shared memory, and TMA stores them. It is written
// with cooperative groups and libcu++, as NVIDIA's guide does it.
#include <cooperative_groups.h>

#include <cstdio>
#include <cuda/barrier>
#include <cuda/ptx>

namespace cg = cooperative_groups;
namespace ptx = cuda::ptx;

constexpr int WIDTH = 64, BLOCKS = 8, CLUSTER = 4, ROUNDS = 3;

__global__ void __cluster_dims__(CLUSTER) rotate(const int* in, int* out) {
  __shared__ alignas(16) int own[WIDTH];
  __shared__ alignas(16) int passed[WIDTH];
  __shared__ alignas(8) char room[8];
  auto& arrived = *reinterpret_cast<cuda::barrier<cuda::thread_scope_block>*>(room);
  const cg::cluster_group cluster = cg::this_cluster();
  if (threadIdx.x == 0) init(&arrived, WIDTH), ptx::fence_proxy_async();
  __syncthreads();
  if (threadIdx.x == 0) cuda::memcpy_async(own, in + blockIdx.x * WIDTH, cuda::aligned_size_t<16>(sizeof own), arrived);
  arrived.arrive_and_wait();
  cluster.sync();  // all have loaded

  for (int round = 0; round < ROUNDS; ++round) {
    const int* next = cluster.map_shared_rank(own, (cluster.block_rank() + round + 1) % CLUSTER);
    passed[threadIdx.x] = next[threadIdx.x];
    ptx::fence_proxy_async();
    __syncthreads();  // all have stored
    if (threadIdx.x == 0) {
      ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, out + (round * BLOCKS + blockIdx.x) * WIDTH, passed,
                         sizeof passed);
      ptx::cp_async_bulk_commit_group();
      ptx::cp_async_bulk_wait_group_read(ptx::n32_t<0>());
    }
    __syncthreads();
  }
  cluster.sync();  // all have read
}

int main() {
  int *in, *out;
  cudaMallocManaged(&in, sizeof(int) * BLOCKS * WIDTH);
  cudaMallocManaged(&out, sizeof(int) * ROUNDS * BLOCKS * WIDTH);
  for (int i = 0; i < BLOCKS * WIDTH; ++i) in[i] = i;
  rotate<<<BLOCKS, WIDTH>>>(in, out);
  cudaDeviceSynchronize();
  int wrong = 0;
  for (int i = 0; i < ROUNDS * BLOCKS * WIDTH; ++i) {
    const int block = i / WIDTH % BLOCKS, from = block - block % CLUSTER + (block + i / WIDTH / BLOCKS + 1) % CLUSTER;
    wrong += out[i] != from * WIDTH + i % WIDTH ? 1 : 0;
  }
  std::printf("%d wrong\n", wrong);
  cudaFree(in), cudaFree(out);
  return wrong;
}
