/// @file
/// TMA: boxes of each rank and swizzle, over each edge, both ways and across a cluster; and the maps that are refused.
#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>

#include "results.h"

constexpr int TILE_WORDS = 2048, TENSOR_WORDS = 1 << 14;

struct Box {
  CUtensorMapDataType type;
  int element_bytes;
  std::vector<cuuint64_t> sizes, strides;
  std::vector<cuuint32_t> sides, steps;
  int swizzle = 0;
};

inline CUresult encode(CUtensorMap& map, const Box& box, void* tensor) {
  PFN_cuTensorMapEncodeTiled_v12000 function = nullptr;
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", reinterpret_cast<void**>(&function), 12000, 0, nullptr);
  return function(&map, box.type, box.sizes.size(), tensor, box.sizes.data(), box.strides.data(), box.sides.data(),
                  box.steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE, static_cast<CUtensorMapSwizzle>(box.swizzle),
                  CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
}

struct Order {
  int rank, bytes, start, corner[5];
};

struct Stage {
  alignas(1024) unsigned tile[TILE_WORDS];
  uint64_t barrier;

  __device__ void prepare(unsigned salt) {
    for (int i = threadIdx.x; i < TILE_WORDS; i += blockDim.x) tile[i] = mixed(i + salt) | 1;
    if (threadIdx.x == 0) asm volatile("mbarrier.init.shared.b64 [%0], 1;" ::"r"(at(&barrier)) : "memory");
    publish_stores();
  }

  __device__ void await_and_show(int bytes, unsigned* out) {
    if (threadIdx.x == 0) {
      asm volatile("mbarrier.expect_tx.shared.b64 [%0], %1; mbarrier.arrive.shared.b64 _, [%0];" ::"r"(at(&barrier)),
                   "r"(bytes)
                   : "memory");
    }
    asm volatile(
        "{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra again; }" ::"r"(at(&barrier))
        : "memory");
    for (int i = threadIdx.x; i < TILE_WORDS; i += blockDim.x) out[i] = tile[i];
  }
};

#define OF_EACH_RANK(F) F(1, "%3") F(2, "%3, %4") F(3, "%3, %4, %5") F(4, "%3, %4, %5, %6") F(5, "%3, %4, %5, %6, %7")
#define WITH_ORDER(count, text)                                                                                      \
  if (threadIdx.x == 0 && order.rank == (count))                                                                     \
    asm volatile(text ::"r"(at(stage.tile) + order.start), "l"(&map), "r"(at(&stage.barrier)), "r"(order.corner[0]), \
                 "r"(order.corner[1]), "r"(order.corner[2]), "r"(order.corner[3]), "r"(order.corner[4])              \
                 : "memory");
#define LOAD(count, corner)                        \
  WITH_ORDER(count, "cp.async.bulk.tensor." #count \
                    "d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {" corner "}], [%2];")
#define STORE(count, corner) \
  WITH_ORDER(count, "cp.async.bulk.tensor." #count "d.global.shared::cta.bulk_group [%1, {" corner "}], [%0];")

__global__ void load_box(const __grid_constant__ CUtensorMap map, Order order, unsigned* out) {
  __shared__ Stage stage;
  stage.prepare(0);
  OF_EACH_RANK(LOAD)
  stage.await_and_show(order.bytes, out);
}

__global__ void store_box(const __grid_constant__ CUtensorMap map, Order order) {
  __shared__ Stage stage;
  stage.prepare(0);
  OF_EACH_RANK(STORE)
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
}

/// Block 0 sends a run of global memory to blocks 0, 1 and 3, and block 2 gets one of block 0's own.
__global__ void __cluster_dims__(4) across_blocks(const unsigned* from, unsigned* out) {
  __shared__ Stage stage;
  stage.prepare(blockIdx.x * TILE_WORDS);
  sync_cluster();
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0+48], [%1], 400, "
        "[%2], 11;"
        "{ .reg .b32 to, done; mapa.shared::cluster.u32 to, %0, 2; mapa.shared::cluster.u32 done, %2, 2;"
        "cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [to+16], [%0+1024], 400, [done]; }" ::
            "r"(at(stage.tile)),
        "l"(from), "r"(at(&stage.barrier))
        : "memory");
  }
  stage.await_and_show(400, out + blockIdx.x * TILE_WORDS);
  sync_cluster();
}

inline void both_ways(const Box& box, unsigned* tensor, int start, const std::vector<long long>& corner) {
  Order order = {static_cast<int>(corner.size()), box.element_bytes, start};
  bool can_store = true;
  for (int axis = 0; axis < order.rank; ++axis) {
    order.bytes *= (box.sides[axis] + box.steps[axis] - 1) / box.steps[axis];
    order.corner[axis] = corner[axis];
    can_store = can_store && corner[axis] >= 0;
  }
  const std::string form = "box of " + numbers({box.sides.begin(), box.sides.end()}) + " at " + numbers(corner) +
                           ", bytes, swizzle, start " + numbers({box.element_bytes, box.swizzle, start});
  CUtensorMap map{};
  encode(map, box, tensor);
  load_box<<<1, 64>>>(map, order, results());
  report("load " + form, TILE_WORDS);
  if (!can_store) return;
  encode(map, box, results());
  store_box<<<1, 64>>>(map, order);
  report("store " + form, TENSOR_WORDS);
}

inline void refused_maps(unsigned* tensor) {
  const auto type = CU_TENSOR_MAP_DATA_TYPE_FLOAT32;
  const std::vector<std::pair<const char*, Box>> boxes = {
      {"nothing wrong", {type, 4, {64, 8}, {256}, {32, 8}, {1, 1}, 3}},
      {"a size of 0", {type, 4, {64, 0}, {256}, {32, 8}, {1, 1}}},
      {"a stride of 260", {type, 4, {64, 8}, {260}, {32, 8}, {1, 1}}},
      {"a stride below a row", {type, 4, {64, 8}, {128}, {32, 8}, {1, 1}}},
      {"a side of 257", {type, 4, {64, 8}, {256}, {4, 257}, {1, 1}}},
      {"a box beyond its array", {type, 4, {64, 8}, {256}, {128, 16}, {1, 1}}},
      {"rows of 24 bytes", {type, 4, {64, 8}, {256}, {6, 8}, {1, 1}}},
      {"rows beyond their swizzle", {type, 4, {64, 8}, {256}, {32, 8}, {1, 1}, 2}},
      {"steps of 9", {type, 4, {64, 8}, {256}, {32, 8}, {1, 9}}}};
  CUtensorMap map{};
  for (const auto& [name, box] : boxes) std::printf("a map with %s\t%d\n", name, encode(map, box, tensor));
  std::printf("a map at an odd address\t%d\n", encode(map, boxes[0].second, tensor + 1));
}

inline void all_copies() {
  std::vector<unsigned> words(TENSOR_WORDS);
  for (int i = 0; i < TENSOR_WORDS; ++i) words[i] = mixed(~i);
  unsigned* tensor = nullptr;
  cudaMalloc(&tensor, sizeof(unsigned) * TENSOR_WORDS);
  cudaMemcpy(tensor, words.data(), sizeof(unsigned) * TENSOR_WORDS, cudaMemcpyHostToDevice);
  refused_maps(tensor);
  across_blocks<<<4, 64>>>(tensor + 4, results());
  report("multicast, and a copy between blocks", 4 * TILE_WORDS);
  for (const int swizzle : {0, 1, 2, 3}) {
    const cuuint32_t width = swizzle == 0 ? 24 : 8 << swizzle;
    const Box halves = {CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, {101, 50}, {208}, {width, 19}, {1, 1}, swizzle};
    for (const std::vector<long long>& corner : {std::vector<long long>{8, 3}, {96, 40}, {-8, -2}, {160, 0}})
      both_ways(halves, tensor, 0, corner);
    both_ways(halves, tensor, 384, {16, 1});
  }
  both_ways({CU_TENSOR_MAP_DATA_TYPE_UINT8, 1, {1001}, {0}, {256}, {1}}, tensor, 128, {800});
  both_ways({CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 4, {30, 7, 9}, {2048, 128}, {32, 4, 3}, {1, 1, 1}, 3}, tensor, 0,
            {4, 5, 7});
  both_ways({CU_TENSOR_MAP_DATA_TYPE_FLOAT64, 8, {6, 5, 4, 3}, {48, 256, 1024}, {4, 3, 2, 2}, {1, 1, 1, 1}}, tensor, 0,
            {2, 3, 1, 2});
  const Box deep = {
      CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 2, {16, 3, 4, 5, 6}, {32, 96, 384, 1920}, {16, 2, 2, 3, 2}, {1, 1, 1, 1, 1}, 1};
  both_ways(deep, tensor, 0, {0, 2, 1, 3, 4});
  both_ways({CU_TENSOR_MAP_DATA_TYPE_INT32, 4, {40, 30}, {160}, {8, 14}, {1, 3}}, tensor, 0, {4, 20});
  cudaFree(tensor);
}
