/// @file
/// Makes a Recording of chosen blocks, while it follows who writes what in all of them.
#pragma once

#include <set>

#include "inspect/lines.h"
#include "inspect/replay/recording.h"

namespace pmpp::inspect {

/// What to record. Whatever is left out does not narrow it.
struct Selection {
  int call = 0;  ///< of `solve`
  std::optional<u32> launch{};
  std::optional<Dim3> block{};   ///< a place in the grid
  std::optional<Dim3> thread{};  ///< a place in the block, whose whole warp is recorded
  std::vector<ThreadId> blocks_of{};
  std::size_t most_steps = 0;
};

/// The flat index of a place, if the extent has it.
std::optional<u32> index_in(const Dim3& extent, const Dim3& place);

class Recorder : public Inspector {
 public:
  /// Of each array, a snapshot holds at most so many elements. Later ones show once they are read or written.
  static constexpr u64 SNAPSHOT_ELEMENTS = 1 << 16;

  explicit Recorder(Selection selection) : selection_(std::move(selection)) {}

  // These are for when the run is over, and need no device.
  struct Element {
    u32 array = 0;
    s64 index = 0;
  };
  const std::vector<RecordedArray>& arrays() const { return recording_.arrays; }
  /// Of an element in global memory. Nothing if that is not a thread.
  std::optional<ThreadId> last_writer(const Element& element) const;
  Recording finish();

  void on_start(const Sources& sources, const std::vector<LentArray>& arrays) override;
  void on_launch_begin(const Launch& launch) override;
  void on_launch_end(const Launch& launch) override;
  void on_block_begin(const emulator::Block& block) override;
  void before_step(const Warp& warp, const Instruction& instruction, LaneMask lanes) override;
  void after_step(const Warp& warp, const Instruction& instruction, LaneMask lanes) override;
  void on_access(const Access& access) override;
  void on_async_access(const emulator::AsyncAccess& access) override;
  void on_copy(const emulator::Move& move, const CallSite& site) override;
  void on_fault(const emulator::Fault& fault) override;
  void on_race(const emulator::Race& race) override;

 private:
  struct Values {
    LaneMask lanes = 0;
    Lanes<u64> bits{};
  };

  struct WarpState {
    std::map<u32, Values> variables{};
    u32 last_step = NONE;
  };

  struct KnownProgram {
    ProgramVariables variables;
    u32 first_variable = 0;
  };

  // recorder.cpp
  bool is_chosen(const Warp& warp) const;
  void open_step(const Warp& warp, u32 line, LaneMask lanes);
  void close_step();
  void stop_recording();

  // recorded_variables.cpp
  void assign(const Warp& warp, u32 variable, int lane, u64 bits);
  void bind(const Warp& warp, const std::vector<Binding>& bindings, LaneMask lanes);
  void assign_arguments(const Warp& warp, LaneMask lanes);
  void assign_locals(const Access& store);
  u64 pointer_to(const Warp& warp, u64 address);

  // recorded_memory.cpp
  /// `hint` is the format of what an instruction moves there.
  u32 array_of(const Region& region, std::optional<Format> hint, u32 block);
  void take_snapshot(const Region& region, u32 array);
  Writer kept(Writer writer);
  void record(const Access& access, u32 array);

  // recorded_marks.cpp
  Mark::Side side_of(const emulator::Race::Side& side, bool is_this_launch, const Mark& race) const;
  void place_races();

  Selection selection_;
  Recording recording_;
  const Sources* sources_ = nullptr;
  int calls_ = 0;
  bool is_following_ = false;
  bool is_full_ = false;
  Lines lines_;
  Writers writers_;
  std::vector<u32> kept_writes_;  ///< from the numbers of all writes to those of the recording
  DebugInfo debug_info_;
  std::map<const Program*, KnownProgram> programs_;
  std::unordered_map<const Region*, u32> arrays_;
  std::set<const Region*> with_snapshot_;
  std::set<std::pair<const void*, u64>> marked_;
  std::size_t steps_of_whole_blocks_ = 0;

  // Of the launch that is running.
  const Launch* launch_ = nullptr;
  const KnownProgram* program_ = nullptr;
  std::unordered_map<const Warp*, WarpState> warps_;  ///< those that are recorded
  std::set<const Region*> shared_;
  std::vector<std::pair<emulator::Race, u32>> races_;  ///< that are still to be placed, with their arrays

  // Of the step that is open.
  const Warp* open_ = nullptr;
  u32 last_rank_ = 0;
  bool has_branched_ = false;
  std::map<u32, LaneMask> changed_;
};

}  // namespace pmpp::inspect
