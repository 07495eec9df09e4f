/// @file
/// What the warps of some blocks did, line by line. A trace and a replay are both made from this.
#pragma once

#include "inspect/debug/variables.h"
#include "inspect/writers.h"

namespace pmpp::inspect {

/// A thread, by flat indices.
struct ThreadId {
  u32 launch = 0;
  u32 block = 0;
  u32 thread = 0;
};

/// One warp on one line. Its touches and changes end where those of the next step begin.
struct Step {
  u32 launch = 0;
  u32 block = 0;
  u32 warp = 0;
  u32 line = 0;
  LaneMask lanes = 0;
  u32 instruction = 0;  ///< the last that it ran in a function of the user's
  u32 chain = 0;        ///< of the calls that led there
  u32 is_barrier = 0;
  u32 first_touch = 0;
  u32 first_change = 0;
};

/// An access to global, constant or shared memory. Its numbers lie packed in Recording::words: the lanes' indices, then
/// if it reads their writers, and then the values of each of the `width` elements that a lane takes.
struct Touch {
  enum Kind : u32 { READ, WRITE, UPDATE };

  u32 array = 0;
  Kind kind = READ;
  LaneMask lanes = 0;
  LaneMask unset = 0;  ///< the lanes whose first element holds no value
  u32 width = 1;
  u32 instruction = 0;
  u32 words = 0;
  /// Unoptimised code moves a struct a member at a time, and the emulator a tensor core's fragment in pieces.
  enum Sequel : u32 { NO_SEQUEL, MEMBER, PIECE } sequel = NO_SEQUEL;
};

/// New values of a variable, packed.
struct Change {
  u32 variable = 0;
  LaneMask lanes = 0;
  u32 words = 0;
};

/// The first elements of an array as the host left them before a step, packed.
struct Snapshot {
  u32 array = 0;
  u32 step = 0;
  u32 count = 0;
  u32 words = 0;
};

struct RecordedArray {
  std::string name;
  Space space = Space::Global;
  Format format = Format::F32;
  Extents extents{};
  u64 count = 0;
  u32 launch = NONE;  ///< these two for a shared array, of which each block has its own
  u32 block = NONE;
};

/// A fault, or the two accesses of a race in the order in which they ran.
struct Mark {
  struct Side {
    ThreadId thread{};
    u32 step = NONE;  ///< if it was recorded
    std::string does{};
  };

  bool is_race = false;
  std::vector<Side> sides{};
  u32 array = NONE;
  s64 index = 0;
};

struct Recording {
  /// How much of the run the steps hold.
  enum class Extent : u8 { Whole, SomeBlocks, CutShort };

  std::vector<LaunchShape> launches{};
  /// By launch: its variables, as the first and the end of those in `variables`.
  std::vector<std::pair<u32, u32>> scopes{};
  std::vector<Location> lines{};
  std::vector<RecordedArray> arrays{};
  std::vector<Variable> variables{};
  std::vector<Step> steps{};
  std::vector<Touch> touches{};
  std::vector<Change> changes{};
  std::vector<Snapshot> snapshots{};
  std::vector<Write> writes{1};
  std::vector<u32> words{};
  std::vector<Mark> marks{};
  Extent extent = Extent::Whole;

  std::span<const Touch> touches_of(std::size_t step) const {
    return {touches.data() + steps[step].first_touch,
            touches.data() + (step + 1 < steps.size() ? steps[step + 1].first_touch : touches.size())};
  }
  std::span<const Change> changes_of(std::size_t step) const {
    return {changes.data() + steps[step].first_change,
            changes.data() + (step + 1 < steps.size() ? steps[step + 1].first_change : changes.size())};
  }
};

}  // namespace pmpp::inspect
