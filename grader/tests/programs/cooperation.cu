// expect: pass
// Threads that work together: cooperative groups, libcu++'s barriers, pipelines and atomics, and asynchronous copies.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/semaphore>

#include "require.h"

// Barriers in shared memory are initialised by a call, as the programming guide shows.
#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;

constexpr int THREADS = 128;
constexpr int BLOCKS = 6;
constexpr int N = THREADS * BLOCKS;

__global__ void use_tiles() {
  const auto block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<8>(block);
  const int rank = tile.thread_rank();
  assert(cg::reduce(tile, rank, cg::plus<int>()) == 28 && cg::reduce(tile, 0.5F * rank, cg::greater<float>()) == 3.5F);
  assert(cg::inclusive_scan(tile, 2) == 2 * rank + 2 && cg::exclusive_scan(tile, 1.0) == rank);
  assert(tile.shfl(threadIdx.x, 3) == threadIdx.x / 8 * 8 + 3 && tile.ballot(rank < 2) == 3);
  assert(tile.match_any(rank / 4) == (rank < 4 ? 0xf : 0xf0));
  const auto two_warps = cg::tiled_partition<64>(block);
  assert(cg::reduce(two_warps, 1, cg::plus<int>()) == 64 &&
         two_warps.shfl(threadIdx.x, 40) == threadIdx.x / 64 * 64 + 40);

  const auto warp = cg::tiled_partition<32>(block);
  const auto thirds = cg::labeled_partition(warp, warp.thread_rank() % 3);
  assert(cg::reduce(thirds, 1, cg::plus<int>()) == (warp.thread_rank() % 3 == 2 ? 10 : 11));
  assert(cg::inclusive_scan(thirds, 1) == warp.thread_rank() / 3 + 1);
  assert(cg::binary_partition(warp, rank == 0).size() == (rank == 0 ? 4 : 28));
}

__global__ void keep_multiples_of_five(int* count, int* kept) {
  const int i = cg::this_grid().thread_rank();
  if (i % 5 != 0) return;
  const auto active = cg::coalesced_threads();
  int first = 0;
  if (active.thread_rank() == 0) first = atomicAdd(count, active.size());
  kept[active.shfl(first, 0) + active.thread_rank()] = i;
}

__global__ void rotate_across_the_grid(int* values, int rounds) {
  const auto grid = cg::this_grid();
  for (int round = 0; round < rounds; ++round) {
    const int next = values[(grid.thread_rank() + 100) % grid.size()];
    grid.sync();
    values[grid.thread_rank()] = next;
    grid.sync();
  }
}

__global__ void copy_in_groups(const int* in) {
  __shared__ alignas(16) int staged[THREADS];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  const auto block = cg::this_thread_block();
  const int mirror = THREADS - 1 - threadIdx.x;
  cg::memcpy_async(block, staged, in, sizeof staged);
  cg::wait(block);
  assert(staged[mirror] == mirror);

  if (threadIdx.x == 0) init(&barrier, THREADS);
  block.sync();
  for (int part = 0; part < BLOCKS; ++part) {
    cuda::memcpy_async(block, staged, in + part * THREADS, cuda::aligned_size_t<16>(sizeof staged), barrier);
    barrier.arrive_and_wait();
    assert(staged[mirror] == part * THREADS + mirror);
    auto token = barrier.arrive();
    barrier.wait(std::move(token));
  }
}

__global__ void copy_through_pipelines(const int* in) {
  __shared__ alignas(16) int staged[2][THREADS];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cg::this_thread_block();
  const int mirror = THREADS - 1 - threadIdx.x;
  auto pipeline = cuda::make_pipeline(block, &state);
  for (int part = 0, fetched = 0; part < BLOCKS; ++part) {
    for (; fetched < BLOCKS && fetched < part + 2; ++fetched) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, staged[fetched % 2], in + fetched * THREADS, sizeof staged[0], pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    assert(staged[part % 2][mirror] == part * THREADS + mirror);
    pipeline.consumer_release();
  }
  block.sync();

  auto own = cuda::make_pipeline();
  own.producer_acquire();
  cuda::memcpy_async(&staged[0][threadIdx.x], in + mirror, sizeof(int), own);
  own.producer_commit();
  own.consumer_wait();
  assert(staged[0][threadIdx.x] == mirror);
  own.consumer_release();
  block.sync();

  if (threadIdx.x >= THREADS / 4) return;
  __pipeline_memcpy_async(&staged[0][4 * threadIdx.x], in + 4 * threadIdx.x, 16, 8);
  __pipeline_commit();
  __pipeline_memcpy_async(&staged[1][2 * threadIdx.x], in + 2 * threadIdx.x, 8);
  __pipeline_commit();
  __pipeline_wait_prior(1);
  assert(staged[0][4 * threadIdx.x + 1] == 4 * threadIdx.x + 1 && staged[0][4 * threadIdx.x + 2] == 0);
  __pipeline_wait_prior(0);
  assert(staged[1][2 * threadIdx.x + 1] == 2 * threadIdx.x + 1);
}

/// The first warp hands values to the second, through two named barriers.
__global__ void produce_and_consume() {
  __shared__ int slots[32];
  for (int round = 0; round < 4; ++round) {
    if (threadIdx.x < 32) {
      slots[threadIdx.x] = round + threadIdx.x;
      asm volatile("bar.arrive 1, 64; bar.sync 2, 64;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      assert(slots[63 - threadIdx.x] == round + 63 - threadIdx.x);
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
}

struct Totals {
  cuda::atomic<int, cuda::thread_scope_device> ready;
  cuda::atomic<float, cuda::thread_scope_device> sum;
  int message, guarded, locked, lock, system_wide, largest;
  int partial[BLOCKS], grand;
  unsigned finished;
};

__device__ cuda::binary_semaphore<cuda::thread_scope_device> semaphore(1);

__global__ void use_atomics(Totals* totals) {
  __shared__ int in_block;
  using Latch = cuda::latch<cuda::thread_scope_block>;
  __shared__ alignas(Latch) char storage[sizeof(Latch)];
  if (threadIdx.x == 0) in_block = 0, new (storage) Latch(THREADS);
  __syncthreads();
  atomicAdd_block(&in_block, 1);
  cuda::atomic_ref<int, cuda::thread_scope_block>(in_block).fetch_add(2, cuda::memory_order_relaxed);
  reinterpret_cast<Latch*>(storage)->arrive_and_wait();
  assert(in_block == 3 * THREADS);
  atomicAdd_system(&totals->system_wide, 1);
  totals->sum.fetch_add(0.5F);
  cuda::atomic_ref<int>(totals->largest).fetch_max(blockIdx.x * threadIdx.x);

  if (threadIdx.x == 0 && blockIdx.x == BLOCKS - 1) {
    totals->message = 42;
    totals->ready.store(1, cuda::memory_order_release);
    totals->ready.notify_all();
  }
  if (threadIdx.x == 1) {
    totals->ready.wait(0, cuda::memory_order_acquire);
    assert(totals->message == 42);
  }
  if (threadIdx.x % 16 == 0) {
    semaphore.acquire();
    ++totals->guarded;
    semaphore.release();
    while (atomicCAS(&totals->lock, 0, 1) != 0) {
    }
    __threadfence();
    ++totals->locked;
    __threadfence();
    atomicExch(&totals->lock, 0);
  }
  if (threadIdx.x != 0) return;
  totals->partial[blockIdx.x] = in_block;
  cuda::atomic_thread_fence(cuda::memory_order_release, cuda::thread_scope_device);
  if (atomicInc(&totals->finished, BLOCKS) != BLOCKS - 1) return;
  __threadfence_system();
  for (const int one : totals->partial) totals->grand += one;
}

int main() {
  use_tiles<<<2, THREADS>>>();
  Managed<int> count(1), kept(N), values(N);
  keep_multiples_of_five<<<BLOCKS, THREADS>>>(count, kept);
  FINISH();
  int sum = 0;
  for (int i = 0; i < N; ++i) sum += kept[i] - (i % 5 == 0 ? i : 0), values[i] = i;
  REQUIRE(count[0] == (N + 4) / 5 && sum == 0);

  copy_in_groups<<<2, THREADS>>>(values);
  copy_through_pipelines<<<2, THREADS>>>(values);
  produce_and_consume<<<2, 64>>>();
  int* pointer = values;
  int rounds = 3;
  void* arguments[] = {&pointer, &rounds};
  SUCCEEDS(cudaLaunchCooperativeKernel(rotate_across_the_grid, BLOCKS, THREADS, arguments));
  FINISH();
  for (int i = 0; i < N; ++i) REQUIRE(values[i] == (i + 300) % N);

  Managed<char> bytes(sizeof(Totals));
  Totals* totals = new (bytes) Totals();
  use_atomics<<<BLOCKS, THREADS>>>(totals);
  FINISH();
  REQUIRE(totals->system_wide == N && totals->sum == N / 2 && totals->largest == (BLOCKS - 1) * (THREADS - 1));
  REQUIRE(totals->guarded == N / 16 && totals->locked == N / 16 && totals->grand == 3 * N);
}
