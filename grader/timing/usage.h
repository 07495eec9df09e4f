/// @file
/// What a launch asks of a GPU, by instruction, before any rate or cache size is applied to it.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "emulator/machine/program.h"
#include "protocol/calls.h"
#include "protocol/process.h"
#include "timing/instruction_cost.h"

namespace pmpp::timing {

inline constexpr u32 LINE_BYTES = 128;
inline constexpr u32 SECTORS_OF_A_LINE = 4;

/// A block's second use of a sector is filed under the logarithm of the cycles since its first.
inline constexpr std::size_t GAPS = 24;

/// Each is summed over the warps that ran an instruction.
enum Tally : u8 {
  RUNS,
  LANES,
  SAVED_RUNS,        ///< in which it was merged into its neighbour
  L1_CYCLES,         ///< that the pipeline of the L1 cache and shared memory was busy
  WASTED_L1_CYCLES,  ///< of those, what a better layout of the same bytes would save
  CONSTANT_READS,    ///< one for each distinct address
  ASKED_BYTES,
  NEW_SECTORS,  ///< read for the first time in this block
  NEW_LINES,    ///< requests for those
  L2_SECTORS,   ///< that pass the L1 cache by: stores, atomics and volatile reads
  L2_LINES,
  NEW_STORED_SECTORS,
  PARTLY_STORED_SECTORS,
  ATOMIC_ROUNDS,  ///< in which the lanes of an atomic are served, one for each sector and each that shares an address
  LOCKS_TAKEN,    ///< lanes whose compare-and-swap changed a 0 or a 1
  CYCLES,         ///< by which it, or waiting for it, lengthened its warp
  FAR_CYCLES,     ///< of those, waiting for what was not in the L1 cache
  TALLIES
};

/// An allocation that a launch touched.
struct UsedArray {
  double bytes = 0;
  /// The same in two runs at different sizes: its name, or else where it was allocated.
  std::string identity{};
  bool is_pinned = false;
};

UsedArray used_array(const emulator::Region& region);

struct InstructionUsage {
  u32 index = 0;  ///< in its program
  InstructionCost cost{};
  emulator::Site site{};        ///< its file's name lasts as long as this process
  emulator::MemoryForm form{};  ///< with the space that its accesses turned out to be in
  Address array = 0;            ///< the last that it touched in global memory
  u32 nest = 0;                 ///< the same for all of one straight run, or of one outermost loop
  std::array<double, TALLIES> tallies{};
  std::array<float, GAPS> reused_sectors{};

  double operator[](Tally which) const { return tallies[which]; }
  void scale(double factor);
};

/// What `ptxas` says of a kernel.
struct KernelResources {
  int registers = 32;
  int spill_store_bytes = 0;
  int spill_load_bytes = 0;
};

/// The tallies are those of `metered_blocks` blocks, and the times are cycles of a block that has a GPU to itself.
struct LaunchUsage {
  std::string kernel;  ///< with its template arguments
  std::string mangled_name;
  CallSite site{};  ///< of the host's code that made the first such launch
  Dim3 grid{};
  Dim3 block{};
  double blocks = 0;
  u64 shared_bytes = 0;
  u64 local_bytes = 0;  ///< for each thread
  KernelResources resources{};
  u32 static_instructions = 0;

  double metered_blocks = 0;
  double block_cycles = 0;  ///< summed
  double longest_block = 0;
  double longest_chain = 0;  ///< that a block waits for others
  bool is_one_line = false;  ///< most of its blocks wait one behind the other, so the chain grows with them
  u32 waiting_instruction = 0;
  double hottest_atomics = 0;  ///< rounds on one line of memory, in the whole launch
  u32 hottest_instruction = 0;

  std::vector<InstructionUsage> instructions{};  ///< those that ran, in order
  std::map<Address, UsedArray> arrays{};

  /// Of one block.
  double warps() const { return static_cast<double>(divide_up(block.count(), emulator::WARP_SIZE)); }
  /// Takes in the blocks of another launch of the same kernel and shape.
  void add(const LaunchUsage& other);
};

}  // namespace pmpp::timing
