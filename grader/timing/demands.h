/// @file
/// How long each part of a GPU would need for a launch, if it were the only part that mattered.
#pragma once

#include "timing/caches.h"
#include "timing/limiter.h"

namespace pmpp::timing {

enum class Resource : u8 {
  Issue,
  Floats,
  Integers,
  Doubles,
  Specials,
  TensorCores,
  L1,
  Constants,
  L2,
  Dram,
  FromHost,  ///< the link carries both directions at once
  ToHost,
  HotAtomic,
  BlockStarts,
  Waiting,  ///< waves of resident blocks, each as long as a block takes by itself
  Chain,
  COUNT
};

/// One instruction's part of one resource's time.
struct Demand {
  Resource resource;
  Limiter cause;
  emulator::Site site;
  double cycles;
};

std::vector<Demand> demands_of(const LaunchUsage& usage, const std::vector<CacheTraffic>& traffic,
                               const emulator::GpuModel& gpu);

/// The share of a multiprocessor's warps that are resident, averaged over the GPU.
double occupancy_of(const LaunchUsage& usage, const emulator::GpuModel& gpu);
/// The share of lanes that take part in an instruction.
double active_lanes_of(const LaunchUsage& usage);

}  // namespace pmpp::timing
