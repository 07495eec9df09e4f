#include "emulator/gpu_model.h"

#include <algorithm>
#include <cmath>

namespace pmpp::emulator {

GpuModel GpuModel::as_hopper() const {
  GpuModel hopper = *this;
  hopper.capability = 90;
  hopper.shared_bytes = 228 << 10;
  return hopper;
}

// Registers are four banks, handed out in units of 256.
int GpuModel::warps_by_registers(int registers_of_a_thread) const {
  const u64 of_a_warp = round_up(u64{WARP_SIZE} * std::max(registers_of_a_thread, 1), 256);
  return static_cast<int>(registers / 4 / of_a_warp * 4);
}

int GpuModel::resident_blocks(u64 threads, int registers_of_a_thread, u64 shared_of_a_block) const {
  if (threads < 1 || threads > block_threads || shared_of_a_block > opt_in_shared_bytes()) return 0;
  const auto warps = static_cast<int>(divide_up(threads, WARP_SIZE));
  const u64 taken = std::max<u64>(round_up(shared_of_a_block + reserved_shared_bytes, 128), 1);
  return std::min({most_blocks, most_warps / warps, warps_by_registers(registers_of_a_thread) / warps,
                   static_cast<int>(shared_bytes / taken)});
}

s64 GpuModel::attribute(u32 which) const {
  constexpr int BUS_BITS = 4096;
  const std::pair<cudaDeviceAttr, s64> attributes[] = {
      {cudaDevAttrComputeCapabilityMajor, capability / 10},
      {cudaDevAttrComputeCapabilityMinor, capability % 10},
      {cudaDevAttrMultiProcessorCount, multiprocessors},
      {cudaDevAttrWarpSize, WARP_SIZE},
      {cudaDevAttrMaxThreadsPerBlock, block_threads},
      {cudaDevAttrMaxBlockDimX, largest_block.x},
      {cudaDevAttrMaxBlockDimY, largest_block.y},
      {cudaDevAttrMaxBlockDimZ, largest_block.z},
      {cudaDevAttrMaxGridDimX, largest_grid.x},
      {cudaDevAttrMaxGridDimY, largest_grid.y},
      {cudaDevAttrMaxGridDimZ, largest_grid.z},
      {cudaDevAttrMaxThreadsPerMultiProcessor, most_warps * WARP_SIZE},
      {cudaDevAttrMaxBlocksPerMultiprocessor, most_blocks},
      {cudaDevAttrMaxRegistersPerBlock, registers},
      {cudaDevAttrMaxRegistersPerMultiprocessor, registers},
      {cudaDevAttrMaxSharedMemoryPerBlock, block_shared_bytes},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, opt_in_shared_bytes()},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, shared_bytes},
      {cudaDevAttrReservedSharedMemoryPerBlock, reserved_shared_bytes},
      {cudaDevAttrTotalConstantMemory, constant_bytes},
      {cudaDevAttrL2CacheSize, l2_bytes},
      {cudaDevAttrMaxPitch, INT32_MAX},
      {cudaDevAttrTextureAlignment, 512},
      {cudaDevAttrTexturePitchAlignment, 32},
      {cudaDevAttrMaxTexture1DWidth, 131072},
      {cudaDevAttrMaxTexture2DWidth, 131072},
      {cudaDevAttrMaxTexture2DHeight, 65536},
      {cudaDevAttrMaxTexture3DWidth, 16384},
      {cudaDevAttrMaxTexture3DHeight, 16384},
      {cudaDevAttrMaxTexture3DDepth, 16384},
      {cudaDevAttrClockRate, std::llround(1000 * rates.clock_mhz)},
      // Programs work out the bandwidth from these two: kHz, and bits for each of two transfers in a cycle.
      {cudaDevAttrMemoryClockRate, std::llround(rates.dram_gb_per_s * 1e6 / 2 / (BUS_BITS / 8.0))},
      {cudaDevAttrGlobalMemoryBusWidth, BUS_BITS},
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
      {cudaDevAttrClusterLaunch, is_hopper() ? 1 : 0},
      {cudaDevAttrStreamPrioritiesSupported, 1},
      {cudaDevAttrMemoryPoolsSupported, 1},
      {cudaDevAttrGlobalL1CacheSupported, 1},
      {cudaDevAttrLocalL1CacheSupported, 1},
  };
  for (const auto& [known, value] : attributes) {
    if (static_cast<u32>(known) == which) return value;
  }
  // The rest say that a feature is absent, or give a size for one that is.
  return 0;
}

}  // namespace pmpp::emulator
