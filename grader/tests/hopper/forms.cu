// Hopper's instructions. Each form prints a digest of all that it leaves, and with --all the words themselves. Factors
// are small whole numbers, so sums are exact in any order, and only where each element lies can differ.
#include <cuda_fp16.h>

#include "copies.h"
#include "products.h"

constexpr int PLACE_WORDS = 20;

/// Each block leaves where it is, and what it has read from the next of its cluster.
__global__ void places(unsigned* out) {
  __shared__ unsigned own, total;
  own = blockIdx.x + 10 * blockIdx.y + 100 * blockIdx.z, total = 0;
  out += PLACE_WORDS * (blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z));
  for (const dim3 one : {__clusterIdx(), __clusterGridDimInClusters(), __clusterRelativeBlockIdx(), __clusterDim()})
    *out++ = one.x, *out++ = one.y, *out++ = one.z;
  const unsigned rank = __clusterRelativeBlockRank(), size = __clusterSizeInBlocks();
  *out++ = rank, *out++ = size;
  sync_cluster();
  auto* next = static_cast<unsigned*>(__cluster_map_shared_rank(&own, (rank + 1) % size));
  *out++ = *next, *out++ = __cluster_query_shared_rank(next), *out++ = __isCtaShared(next),
  *out++ = __isClusterShared(next);
  atomicAdd(static_cast<unsigned*>(__cluster_map_shared_rank(&total, 0)), own);
  sync_cluster();
  *out = total;
}

cudaError_t launch_places(dim3 grid, dim3 cluster) {
  cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {cluster.x, cluster.y, cluster.z};
  const cudaLaunchConfig_t config = {grid, 1, 0, nullptr, &attribute, 1};
  return cudaLaunchKernelEx(&config, places, results());
}

__global__ void elect(unsigned* out, unsigned mask) {
  if ((mask >> threadIdx.x & 1) == 0) return;
  asm volatile("{ .reg .pred p; elect.sync %0|p, %2; selp.b32 %1, 1, 0, p; }"
               : "=r"(out[2 * threadIdx.x]), "=r"(out[2 * threadIdx.x + 1])
               : "r"(mask));
}

__global__ void store_matrices(unsigned* out) {
  __shared__ __align__(16) unsigned rows[4][32][4];
  const unsigned lane = threadIdx.x, a = mixed(lane), b = mixed(lane + 32), c = mixed(lane + 64), d = mixed(lane + 96);
  for (int i = 0; i < 16; ++i) rows[i / 4][lane][i % 4] = 0;
  __syncwarp();
  const auto row = [&](int form) { return at(rows[form][lane * 5 % 32]); };
  asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};" ::"r"(row(0)), "r"(a) : "memory");
  asm volatile("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%0], {%1, %2};" ::"r"(row(1)), "r"(a), "r"(b)
               : "memory");
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row(2)), "r"(a), "r"(b), "r"(c),
               "r"(d)
               : "memory");
  asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(row(3)), "r"(a), "r"(b),
               "r"(c), "r"(d)
               : "memory");
  __syncwarp();
  for (int i = 0; i < 16; ++i) out[lane * 16 + i] = rows[i / 4][lane][i % 4];
}

/// Every pattern of 16 bits goes through `convert`, beside a second that it decides.
template <class Convert>
__global__ void convert_all(unsigned* out, Convert convert) {
  const unsigned bits = blockIdx.x * blockDim.x + threadIdx.x;
  out[bits] = convert(static_cast<unsigned short>(bits), mixed(bits));
}

#define ON_ALL(instruction, Result, to, ...)                                         \
  convert_all<<<256, 256>>>(results(), [] __device__(unsigned short a, unsigned b) { \
    Result result;                                                                   \
    asm(instruction : to(result) : __VA_ARGS__);                                     \
    return static_cast<unsigned>(result);                                            \
  });                                                                                \
  report(instruction, 1 << 16)
#define NARROW(instruction, ...) ON_ALL(instruction, unsigned short, "=h", __VA_ARGS__)
#define WIDE(instruction, ...) ON_ALL(instruction, unsigned, "=r", __VA_ARGS__)
#define TWO_FLOATS "f"(__half2float(__ushort_as_half(a))), "f"(__uint_as_float(b))
#define PAIR "r"(a | b << 16)
#define TWO_PAIRS PAIR, "r"(b)

void conversions_and_arithmetic() {
  NARROW("cvt.rn.satfinite.e4m3x2.f32 %0, %1, %2;", TWO_FLOATS);
  NARROW("cvt.rn.satfinite.relu.e5m2x2.f32 %0, %1, %2;", TWO_FLOATS);
  NARROW("cvt.rn.satfinite.relu.e4m3x2.f16x2 %0, %1;", PAIR);
  NARROW("cvt.rn.satfinite.e5m2x2.f16x2 %0, %1;", PAIR);
  WIDE("cvt.rn.f16x2.e4m3x2 %0, %1;", "h"(a));
  WIDE("cvt.rn.f16x2.e5m2x2 %0, %1;", "h"(a));
  WIDE("cvt.rn.relu.f16x2.e4m3x2 %0, %1;", "h"(a));
  WIDE("cvt.f32.bf16 %0, %1;", "h"(a));
  WIDE("cvt.rzi.s32.bf16 %0, %1;", "h"(a));
  NARROW("cvt.rn.bf16.s32 %0, %1;", "r"(b));
  NARROW("cvt.rn.bf16.f16 %0, %1;", "h"(a));
  NARROW("cvt.rn.f16.bf16 %0, %1;", "h"(a));
  WIDE("add.rn.bf16x2 %0, %1, %2;", TWO_PAIRS);
  WIDE("sub.rn.bf16x2 %0, %1, %2;", TWO_PAIRS);
  WIDE("mul.rn.bf16x2 %0, %1, %2;", TWO_PAIRS);
  WIDE("set.lt.bf16x2.bf16x2 %0, %1, %2;", TWO_PAIRS);
}

__global__ void add_vectors(unsigned* out) {
  auto* sums = reinterpret_cast<float4*>(out);
  const float lane = threadIdx.x;
  atomicAdd(&sums[threadIdx.x % 3], make_float4(lane, 1, -lane, 2 * lane));
  const float2 old = atomicAdd(reinterpret_cast<float2*>(&sums[3 + threadIdx.x]), make_float2(lane, 7));
  sums[40 + threadIdx.x] = make_float4(old.x, old.y, 1, 2);
}

int main(int argc, char**) {
  prints_all = argc > 1;
  all_products();
  for (const dim3 cluster : {dim3(1), dim3(2, 3), dim3(1, 1, 2), dim3(2, 2, 2)}) {
    launch_places({4, 6, 2}, cluster);
    report("clusters of " + numbers({cluster.x, cluster.y, cluster.z}), 48 * PLACE_WORDS);
  }
  for (const unsigned mask : {0xffffffffU, 0x00ff0f00U}) {
    elect<<<1, 32>>>(results(), mask);
    report("elect " + numbers({mask}), 64);
  }
  store_matrices<<<1, 32>>>(results());
  report("stmatrix", 512);
  conversions_and_arithmetic();
  add_vectors<<<1, 32>>>(results());
  report("atomics on vectors", 72 * 4);
  std::printf("a grid of part of a cluster\t%d\n", launch_places(3, 2));
  cudaGetLastError();
  all_copies();
}
