/// @file
/// Watches some blocks of each launch, and keeps a clock for each of their warps as if it had the GPU to itself.
#pragma once

#include <deque>
#include <optional>

#include "emulator/checks/handoffs.h"
#include "timing/memory_meter.h"

namespace pmpp::timing {

/// Of a launch that runs whole, this many blocks are enough to meter.
inline constexpr u32 METERED_BLOCKS = 32;

/// The block that is taken for the `turn`th sample of a grid. The samples are spread evenly, however many are taken.
u32 sampled_block(u64 blocks, u32 turn);

class Meter : public emulator::Observer {
 public:
  /// It meters `most_blocks` blocks of a launch, or with 0 every block that runs. `resources` are by mangled name.
  Meter(const emulator::GpuModel& gpu, std::map<std::string, KernelResources> resources, u32 most_blocks)
      : gpu_(gpu), resources_(std::move(resources)), most_blocks_(most_blocks) {}

  /// Of the launches that have ended since this was last called.
  std::vector<LaunchUsage> take() { return std::exchange(ended_, {}); }
  /// The cycles since the launch began, for a warp that reads its clock.
  double cycles_at(const emulator::Warp& warp, const emulator::Instruction& instruction);

  void on_launch_begin(const emulator::Launch& launch) override;
  void on_launch_end(const emulator::Launch& launch) override;
  void on_launch_kept(u32 number) override { kept_[number] = ended_.back(); }
  void on_launch_repeated(u32 number) override { ended_.push_back(kept_.at(number)); }
  void on_block_begin(const emulator::Block& block) override;
  emulator::Hearing hears(const emulator::Block& block) const override {
    const bool is_metered = seats_[block.seat].number != 0;
    return {is_metered, is_metered, is_metered, is_metered};
  }
  void on_run(const emulator::Warp& warp, u32 first, u32 end, emulator::LaneMask lanes) override;
  void on_access(const emulator::Access& access) override;
  void on_block_sync(const emulator::Block& block) override;
  void on_fence(const emulator::Warp& warp, emulator::LaneMask lanes, emulator::Scope scope) override;

 private:
  /// When a register's value is there, and which load that waits for longest.
  struct Ready {
    static constexpr u32 NO_LOAD = UINT32_MAX;

    double time = 0;
    u32 load = NO_LOAD;
    bool is_far = false;
  };

  /// Within a straight run the compiler orders instructions as it likes, so each starts when its operands are ready.
  /// The next run starts when all of this one's have started.
  struct WarpClock {
    double now = 0;   ///< when the straight run began
    double busy = 0;  ///< cycles that its instructions take to issue
    Ready latest{};   ///< start of any of them
    u32 latest_index = 0;
    Ready global_store{};  ///< the last one's start, which later loads may not pass
    Ready shared_store{};
    u32 stored_through = 0;     ///< the address register of the last store to global memory
    std::optional<u32> next{};  ///< the first step of the run that has not been timed
    std::vector<Ready> registers{};
    std::deque<Ready> copies{};
    u32 last_run = UINT32_MAX;  ///< its first step
    u32 turns = 0;              ///< how often it has run in a row
    u32 clock_reads = 0;        ///< since it last touched memory
  };

  struct BlockClock {
    u32 number = 0;  ///< 0 if it is not metered
    double cycles = 0;
    std::vector<WarpClock> warps{};
  };

  WarpClock* clock_of(const emulator::Warp& warp);
  Ready start_of(WarpClock& clock, const emulator::Instruction& step, u32 index) const;
  void time_steps(WarpClock& clock, const emulator::Warp& warp, u32 end);
  void end_run(WarpClock& clock, u32 last);
  void end_block(BlockClock& block);
  void weigh_by_all_blocks(const emulator::Launch& launch);

  const emulator::GpuModel& gpu_;
  std::map<std::string, KernelResources> resources_;
  u32 most_blocks_;
  std::map<const emulator::Program*, std::vector<InstructionUsage>> blank_tables_;
  MemoryMeter memory_{gpu_.rates};
  emulator::Handoffs handoffs_;
  u32 blocks_so_far_ = 0;

  // Of the launch that is running.
  LaunchUsage usage_;
  std::vector<InstructionUsage> table_;
  std::vector<u32> chosen_;  ///< sorted; empty for all
  std::vector<BlockClock> seats_;
  std::vector<LaunchUsage> ended_;
  std::map<u32, LaunchUsage> kept_;
};

}  // namespace pmpp::timing
