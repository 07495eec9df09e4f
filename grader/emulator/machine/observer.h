/// @file
/// The one interface through which checks watch the machine. The machine only executes.
#pragma once

#include <span>

#include "emulator/machine/signal.h"

namespace pmpp::emulator {

struct Launch;

/// The offsets of a whole warp whose halves each step evenly. Most accesses are of this kind, and three numbers are
/// cheaper to compare and to keep than 32.
struct Stride {
  static constexpr int HALF = WARP_SIZE / 2;
  u32 first = 0;
  u32 step = 0;       ///< from one lane to the next
  u32 half_step = 0;  ///< from lane 0 to lane 16
  bool holds = false;

  u32 offset(int lane) const { return first + lane % HALF * step + lane / HALF * half_step; }
  /// Whether elements of this size lie side by side, with no gap.
  bool is_row_of(u32 size) const { return holds && step == size && half_step == HALF * size; }
};

/// What some lanes of one instruction did in one region, all within bounds.
struct Access {
  Access(const Warp& by, const Instruction& at, const MemoryForm& how) : warp(by), instruction(at), form(&how) {}

  const Warp& warp;
  const Instruction& instruction;
  const MemoryForm* form;
  Region* region = nullptr;
  LaneMask lanes = 0;
  LaneMask changed = 0;  ///< the lanes whose store left a different value than it found
  bool lands = false;    ///< a `cp.async` that was announced when it started has now arrived
  s8 ordered_by = -1;    ///< if not negative, TMA has made it all for this lane, and the lanes are only its pieces
  Stride stride;
  /// Bytes from the region's start. Other lanes repeat the offset of the first that takes part.
  alignas(32) Lanes<u32> offsets;
};

/// A whole warp's load from shared memory that is the same each time, in every block that takes one seat, and that no
/// store can race with. The loads of a tile in an unrolled loop are such, and are most of what many kernels do.
struct Habit {
  u64 repeats = 0;  ///< after the first
  Access access;
};

/// Something that a thread must not do, or that the machine cannot.
struct Fault {
  enum class Kind : u8 {
    OutOfBounds,  ///< `region` is the nearest, or null if the address is not the device's
    Misaligned,
    UseAfterFree,
    InputWritten,
    UndefinedAddress,  ///< `value` is the Origin
    UndefinedBranch,   ///< `value` is the Origin
    UndefinedPrinted,  ///< `value` is the Origin
    SplitBarrier,      ///< `other` is where `other_thread` waits; `value` is not 0 if PTX allows it
    NotInOwnMask,      ///< `value` is the mask
    MaskNeverMet,      ///< `value` is the mask, and `other` is where `other_thread` waits
    Trap,              ///< `text` says why
    Assertion,         ///< `text` says which
    StackOverflow,     ///< `value` is how deep its calls are
    StrayAsync,        ///< of TMA or `wgmma`; for these three, `text` says what the kernel does
    MisalignedAsync,
    BadTensorMap,
    UnsetBarrier,
    Deadlock,
    EndlessLoop,
    OutOfBudget,
    Unsupported,  ///< `text` says what
  };
  Kind kind;
  const Warp& warp;
  int lane = 0;
  const Instruction& instruction;
  const MemoryForm* form = nullptr;
  const Region* region = nullptr;
  u64 value = 0;  ///< an address, unless the kind says otherwise
  const Instruction* other = nullptr;
  u32 other_thread = 0;
  std::string text{};
};

/// What one call of a library did in one region.
struct LibraryAccess {
  const Region& region;
  u64 bytes = 0;
  bool writes = false;
};

/// Most warps end before this many straight runs.
inline constexpr u64 EARLY_RUNS = 4096;

/// Which of the commonest events an observer is told of.
struct Hearing {
  bool runs = false;
  bool global_accesses = false;
  bool other_accesses = false;
  bool habits = false;     ///< each time, and not only the first: see Habit
  bool late_runs = false;  ///< those of a warp after its first EARLY_RUNS
};

class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_launch_begin(const Launch&) {}
  /// Also after a launch that was aborted.
  virtual void on_launch_end(const Launch&) {}
  /// The launch that has just ended may be repeated, under this number, in place of whatever had it before.
  virtual void on_launch_kept(u32 /*number*/) {}
  /// That launch has happened again, with the same result, and was not run.
  virtual void on_launch_repeated(u32 /*number*/) {}
  virtual void on_library_call(std::span<const LibraryAccess>) {}
  /// This lane has added the last of Launch::nested.
  virtual void on_nested_call(const Warp&, int /*lane*/) {}
  virtual void on_block_begin(const Block&) {}
  /// For a block that has just begun.
  virtual Hearing hears(const Block&) const { return {true, true, true, true}; }
  virtual void on_block_end(const Block&) {}
  /// These lanes ran the instructions from `first` up to, but not including, `end`.
  virtual void on_run(const Warp&, u32 /*first*/, u32 /*end*/, LaneMask) {}
  virtual void on_access(const Access&) {}
  /// Comes before the end of the launch, whether or not each time was heard.
  virtual void on_habit(const Habit&) {}
  /// Every live thread of the block has met at a barrier.
  virtual void on_block_sync(const Block&) {}
  /// These lanes have met at a `__syncwarp`, shuffle or other collective.
  virtual void on_warp_sync(const Warp&, LaneMask) {}
  virtual void on_fence(const Warp&, LaneMask, Scope) {}
  /// These lanes arrived at, or got past, a barrier for part of the block. `key` tells such barriers apart.
  virtual void on_arrive(const Warp&, LaneMask, u32 /*key*/) {}
  virtual void on_depart(const Warp&, LaneMask, u32 /*key*/) {}
  /// What these lanes have done comes before the signal. If it is relaxed, only what a fence has published.
  virtual void on_release(const Warp&, LaneMask, const Signal&, bool /*is_relaxed*/) {}
  /// These lanes have seen that the signal has come.
  virtual void on_acquire(const Warp&, LaneMask, const Signal&) {}
  virtual void on_async_access(const AsyncAccess&) {}
  virtual void on_proxy_fence(const Warp&, LaneMask) {}
  virtual void on_fault(const Fault&) {}
};

/// Bytes that a copy, a fill or the call of a function has moved.
struct Move {
  const Region& to;
  u64 offset = 0;
  u64 bytes = 0;
  const Region* from = nullptr;  ///< null if they come from the host
  u64 from_offset = 0;
};

/// An observer that also sees each step by itself, which makes a launch several times as slow.
class Stepper : public Observer {
 public:
  /// These lanes have reached the step. If it is one that steers, its guard may yet keep some of them out.
  virtual void before_step(const Warp&, const Instruction&, LaneMask) {}
  /// Not for the steps that steer, except for collectives.
  virtual void after_step(const Warp&, const Instruction&, LaneMask) {}
  /// An argument or a result of a function has gone from one frame to another.
  virtual void on_pass(const Move&) {}
  /// The host has had these bytes written.
  virtual void on_copy(const Move&, const CallSite&) {}
  /// The host has been given these bytes.
  virtual void on_download(const Region&, u64 /*offset*/, u64 /*bytes*/) {}
};

}  // namespace pmpp::emulator
