/// @file
/// A GPU as a value. No other file knows its limits.
#pragma once

#include <string>

#include "emulator/machine/lanes.h"
#include "protocol/calls.h"

namespace pmpp::emulator {

/// How the message ends when a program asks an earlier GPU for what only Hopper has.
inline constexpr std::string_view NEEDS_HOPPER = "before Hopper. Give --gpu h100";

/// How fast a GPU is. docs/timing.md says where each figure comes from. Cycles are those of a multiprocessor.
struct GpuRates {
  double clock_mhz = 1000;
  double dram_gb_per_s = 256;  ///< of the data sheet
  double dram_share = 1;       ///< of that, what a copy reaches
  double l1_kib = 0;           ///< with the shared memory that is taken from it

  // What one multiprocessor does in a cycle.
  double l2_bytes_per_cycle = 0;
  double float_lanes = 0;
  double double_lanes = 0;
  double tensor_multiply_adds = 0;

  // In cycles.
  double l1_latency = 0;
  double l2_latency = 0;
  double dram_latency = 0;
  double atomic_cycles = 0;  ///< between two atomics on one address

  double block_start_ns = 0;
  double launch_us = 0;       ///< of an empty kernel, between two events
  double next_launch_us = 0;  ///< for each more
  double wait_us = 0;         ///< for the host to see that the GPU is idle, and to give it more
  double free_us = 0;         ///< for `cudaMalloc` and `cudaFree` together
  double pinned_gb_per_s = 0;
  double pageable_gb_per_s = 0;

  bool operator==(const GpuRates&) const = default;
};

/// As it is made, this is the GPU that programs are checked on: a small one of compute capability 8.0.
struct GpuModel {
  std::string name = "emulator";  ///< as `--gpu` takes it
  std::string title = "pmpp emulator";
  int capability = 80;  ///< 80 for 8.0
  int multiprocessors = 16;
  u64 memory_bytes = u64{2} << 30;
  u64 l2_bytes = 4 << 20;
  u64 constant_bytes = 64 << 10;

  // Of one multiprocessor.
  int most_warps = 64;
  int most_blocks = 32;
  int registers = 65536;
  u64 shared_bytes = 164 << 10;

  // Of one block.
  u32 block_threads = 1024;
  u64 block_shared_bytes = 48 << 10;  ///< unless the kernel opts in to more
  u64 reserved_shared_bytes = 1024;   ///< that the system takes
  Dim3 largest_block = {1024, 1024, 64};
  Dim3 largest_grid = {INT32_MAX, 65535, 65535};

  GpuRates rates{};
  bool calibrated = false;  ///< whether its rates were measured on such a GPU

  bool operator==(const GpuModel&) const = default;
  bool is_hopper() const { return capability == 90; }
  /// The same, with Hopper's instructions and its shared memory.
  GpuModel as_hopper() const;
  u64 opt_in_shared_bytes() const { return shared_bytes - reserved_shared_bytes; }
  /// How many warps fit one multiprocessor's registers.
  int warps_by_registers(int registers_of_a_thread) const;
  /// How many blocks can be resident on one multiprocessor.
  int resident_blocks(u64 threads, int registers_of_a_thread, u64 shared_of_a_block) const;
  /// What `cudaDeviceGetAttribute` answers.
  s64 attribute(u32 which) const;
};

}  // namespace pmpp::emulator
