#include "emulator/runtime/device.h"

namespace pmpp::emulator {

int device_attribute(u64 attribute) {
  constexpr std::pair<cudaDeviceAttr, int> ATTRIBUTES[] = {
      {cudaDevAttrComputeCapabilityMajor, 8},
      {cudaDevAttrMultiProcessorCount, model::MULTIPROCESSORS},
      {cudaDevAttrWarpSize, WARP_SIZE},
      {cudaDevAttrMaxThreadsPerBlock, model::THREADS_PER_BLOCK},
      {cudaDevAttrMaxBlockDimX, model::THREADS_PER_BLOCK},
      {cudaDevAttrMaxBlockDimY, model::THREADS_PER_BLOCK},
      {cudaDevAttrMaxBlockDimZ, model::BLOCK_DEPTH},
      {cudaDevAttrMaxGridDimX, INT32_MAX},
      {cudaDevAttrMaxGridDimY, model::GRID_HEIGHT},
      {cudaDevAttrMaxGridDimZ, model::GRID_HEIGHT},
      {cudaDevAttrMaxThreadsPerMultiProcessor, model::WARPS_PER_MULTIPROCESSOR * WARP_SIZE},
      {cudaDevAttrMaxBlocksPerMultiprocessor, model::BLOCKS_PER_MULTIPROCESSOR},
      {cudaDevAttrMaxRegistersPerBlock, model::REGISTERS_PER_MULTIPROCESSOR},
      {cudaDevAttrMaxRegistersPerMultiprocessor, model::REGISTERS_PER_MULTIPROCESSOR},
      {cudaDevAttrMaxSharedMemoryPerBlock, model::SHARED_PER_BLOCK},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, model::SHARED_PER_BLOCK_OPT_IN},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, model::SHARED_PER_MULTIPROCESSOR},
      {cudaDevAttrReservedSharedMemoryPerBlock, model::SHARED_RESERVED_PER_BLOCK},
      {cudaDevAttrTotalConstantMemory, 64 << 10},
      {cudaDevAttrL2CacheSize, 4 << 20},
      {cudaDevAttrMaxPitch, INT32_MAX},
      {cudaDevAttrTextureAlignment, 512},
      {cudaDevAttrClockRate, 1'000'000},
      {cudaDevAttrMemoryClockRate, 1'000'000},
      {cudaDevAttrGlobalMemoryBusWidth, 1024},
      {cudaDevAttrSingleToDoublePrecisionPerfRatio, 2},
      {cudaDevAttrAsyncEngineCount, 2},
      {cudaDevAttrGpuOverlap, 1},
      {cudaDevAttrConcurrentKernels, 1},
      {cudaDevAttrCanMapHostMemory, 1},
      {cudaDevAttrHostRegisterSupported, 1},
      {cudaDevAttrUnifiedAddressing, 1},
      {cudaDevAttrManagedMemory, 1},
      {cudaDevAttrConcurrentManagedAccess, 1},
      {cudaDevAttrCooperativeLaunch, 1},
      {cudaDevAttrStreamPrioritiesSupported, 1},
      {cudaDevAttrMemoryPoolsSupported, 1},
      {cudaDevAttrGlobalL1CacheSupported, 1},
      {cudaDevAttrLocalL1CacheSupported, 1},
  };
  for (const auto& [known, value] : ATTRIBUTES) {
    if (static_cast<u64>(known) == attribute) return value;
  }
  // The rest say that a feature is absent, or give a size for one that is.
  return 0;
}

}  // namespace pmpp::emulator
