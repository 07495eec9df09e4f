/// @file
/// Everything that changes while a kernel runs.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <tuple>

#include "emulator/gpu_model.h"
#include "emulator/machine/observer.h"
#include "emulator/machine/program.h"

namespace pmpp::emulator {

/// How many barriers PTX gives a block.
inline constexpr int NAMED_BARRIERS = 16;

/// Where an undefined value entered a computation.
struct Origin {
  enum class Cause : u8 { Load, Variable, Shuffle, PendingCopy };
  Cause cause = Cause::Variable;
  bool partly = false;  ///< the load also read bytes that were written, as a copy of a padded struct does
  Site site;
  std::string thread;
  Space space = Space::Global;
  const Region* global = nullptr;
  std::string array;  ///< a shared array's name
  u64 offset = 0;
  int element_size = 1;
};

/// Work that a kernel queues. It is carried out once that kernel's own threads have ended.
struct NestedCall {
  enum class Kind : u8 { Launch, Fill, Copy };
  // The handles of the device's own streams. Any other is one that a kernel has made.
  static constexpr u64 OWN_THREAD = 2;
  static constexpr u64 TAIL = 3;
  static constexpr u64 FIRE_AND_FORGET = 4;

  Kind kind = Kind::Launch;
  u64 function = 0;
  Dim3 grid{};
  Dim3 block{};
  u64 shared_bytes = 0;
  Address to = 0;  ///< of a launch, where its arguments lie
  u64 from = 0;    ///< of a fill, its value
  u64 bytes = 0;
  u64 stream = 0;
  u32 by_block = 0;
  u32 by_thread = 0;
  Site site{};
};

/// What outlasts a launch.
struct Machine {
  const GpuModel& gpu;
  GlobalMemory memory{gpu.memory_bytes};
  std::vector<Observer*> observers{};
  Stepper* stepper = nullptr;  ///< one of the observers
  /// Indexed by ByteState. The first two stand for no place in particular.
  std::vector<Origin> origins{2};
  /// Warp instructions run so far, and the count at which a launch is stopped.
  u64 executed = 0;
  u64 budget = ~u64{0};
  u32 last_step = 0;  ///< of the last straight run
  /// Time that passed without instructions, in nanoseconds. An instruction takes one.
  u64 idle_time = 0;
  /// Goes up whenever anything that a waiting thread could see has changed.
  u64 version = 0;
  /// Called every few thousand instructions. It may throw to stop the launch.
  std::function<void()> heartbeat{};
  /// If set, only the blocks that this names are run. It hears how many have started, and gives the next or nothing.
  std::function<std::optional<u32>(const Launch&, u32 started)> sample{};
  /// If set, what a warp reads from its clock at an instruction: cycles, or else nanoseconds.
  std::function<u64(const Warp&, const Instruction&, bool in_cycles)> clock{};
  /// What kernels have printed and the host has not collected.
  std::string printed{};
  u64 heap_free = 8 << 20;
  /// What a thread's stack may hold once a function has called itself, and each function's frame, as `ptxas` has it.
  u64 stack_limit = 1024;
  std::function<u64(const std::string& function)> frame_bytes{};
  std::map<u64, Texture> textures{};
  /// The error that a kernel's own launch would give.
  std::function<cudaError_t(const NestedCall&)> check_nested{};
  /// Goes up with whatever a kernel does beside reading and writing memory, such as printing or reading its clock.
  u64 side_effects = 0;
  /// Warps take their turns from the last to the first, and so do the blocks of a grid that is resident all at once.
  bool runs_backwards = false;
  /// A block's warps run as if they were one, so that a missing barrier does as little harm as it can. No GPU does so,
  /// and observers do not hear of every run of instructions.
  bool in_lockstep = false;

  u64 now() const { return executed + idle_time; }
};

/// One chain of calls. Lanes can run together only while they share one.
struct CallChain {
  u32 caller = 0;
  u32 call = 0;  ///< the instruction that made the last call
  u32 routine = 0;
  u32 frame = 0;  ///< the offset of that routine's frame in a thread's stack
  u32 depth = 0;
  bool recursive = false;
  bool has_recursed = false;  ///< here or further out
  u64 gpu_bytes = 0;          ///< of the stack that a GPU would have used
};

/// Which lanes of a register hold an undefined value.
struct Validity {
  LaneMask undefined = 0;
  LaneMask partly = 0;  ///< of those, the lanes whose undefined bits are in Warp::undefined_bits
  ByteState origin = UNWRITTEN;
};

/// How many more warps and lanes have run a step than have run the one before it.
struct RunChange {
  s64 warps = 0;
  s64 lanes = 0;
};

struct Launch {
  Machine& machine;
  const Program& program;
  Dim3 grid;
  Dim3 block;
  u64 dynamic_shared = 0;
  Region* parameters = nullptr;
  u64 workspace = 0;  ///< where `grid.sync()` keeps its counter, in a cooperative launch
  int registers = 0;
  int blocks_per_multiprocessor = 1;
  u32 device = 0;
  Dim3 cluster{};

  std::vector<CallChain> chains{1};
  std::map<std::tuple<u32, u32, u32>, u32> known_chains{};
  /// For each instruction, the global region that it touched last.
  std::vector<Region*> last_region{};
  std::vector<RunChange> run_changes{};    ///< for each step, and one more
  u64 longest_warp = 0;                    ///< the most instructions that one has run
  std::vector<Validity> first_validity{};  ///< of each slot, when a warp starts

  std::vector<NestedCall> nested{};
  std::map<Address, NestedCall> unlaunched{};  ///< by where their arguments are being written
  bool waits_for_events = false;
  std::map<std::pair<u32, u32>, cudaError_t> last_errors{};  ///< by block and thread
};

/// Lanes of one warp that are at the same instruction.
struct Path {
  enum class State : u8 { Ready, Yielded, AtBarrier, AtCollective };
  u32 next = 0;
  LaneMask lanes = 0;
  u32 chain = 0;
  State state = State::Ready;
  u8 barrier = 0;
};

/// A `cp.async` that nobody has waited for yet.
struct PendingCopy {
  const Instruction* instruction = nullptr;
  Region* region = nullptr;
  LaneMask lanes = 0;
  Lanes<u32> offsets{};
  Lanes<u32> group{};
  Lanes<std::array<u8, 16>> data{};
  Lanes<std::array<ByteState, 16>> states{};
  Lanes<std::array<u8, 16>> undefined_bits{};
};

/// Where a step made no use of its sources.
struct Discard {
  const Instruction* step = nullptr;
  LaneMask ran = 0;  ///< the lanes for which its guard held
  /// The lanes in which the first source, and the second, made no difference given the others. Either operand of
  /// `true || true` is such a one.
  std::array<LaneMask, 2> needless{};
};

struct alignas(64) Slot {
  Lanes<u32> words;
};

/// The state of an `mbarrier`.
struct Mbarrier {
  u32 phases = 0;  ///< that have ended
  u32 expected = 0;
  u32 pending = 0;
  u32 earlier_phases = 0;  ///< of barriers that were set up at this place before
  const Instruction* initialiser = nullptr;
  // Of the present phase.
  u64 bytes_announced = 0;
  u64 bytes_sent = 0;
  const Instruction* last_arrival = nullptr;
  const Instruction* announcer = nullptr;
  const Instruction* sender = nullptr;
};

/// A wait for a signal that had not come when a warp last looked.
struct Awaited {
  const Instruction* instruction = nullptr;
  const Mbarrier* barrier = nullptr;
  int lane = 0;
  u64 version = 0;  ///< the machine's, at that time
};

/// How far a warp has come in each series of signals.
struct AsyncState {
  u32 product_groups = 0;
  Lanes<u32> store_groups{};
  Lanes<u32> cluster_arrivals{};
  Lanes<u32> cluster_waits{};
  Awaited awaited{};
};

struct Warp {
  Launch& launch;
  Block& block;
  u32 index = 0;
  std::vector<Slot> registers{};
  std::vector<Validity> validity{};
  std::vector<std::optional<Habit>> habits{};
  std::vector<Slot> undefined_bits{};  ///< made when first needed
  LaneMask live = 0;
  u64 runs = 0;      ///< straight ones, in this block
  u64 executed = 0;  ///< instructions, in this block
  std::vector<Path> paths{};
  u32 chain = 0;  ///< of the path that is running
  std::array<LaneMask, NAMED_BARRIERS> arrived{};
  Region stack{};
  Lanes<std::vector<u64>> saved_registers{};
  std::deque<PendingCopy> copies{};
  Lanes<u32> copy_group{};
  Lanes<u64> replaced{};            ///< by the last store, if the program has tested loads
  bool has_speculated = false;      ///< on memory that can be written; until then no discard is worth noting
  std::vector<Discard> discards{};  ///< of the last straight run that noted them, in order

  /// The last few strong reads, to notice a loop that reads the same unchanged memory again.
  std::array<u64, 4> polls{};
  u32 poll_count = 0;
  bool polled = false;
  bool polled_the_host = false;  ///< in pinned memory
  bool spinning = false;
  AsyncState async{};

  /// A register's 32 values. The machine is built without strict aliasing, so any type of the right width will do.
  template <class T>
  T* lanes(Reg reg) {
    return reinterpret_cast<T*>(registers.data() + reg.slot);
  }
  u64 get(Reg reg, int lane) const {
    const Slot* slot = registers.data() + reg.slot;
    return reg.wide ? reinterpret_cast<const u64*>(slot)[lane] : slot->words[lane];
  }
  void set(Reg reg, int lane, u64 value) {
    if (reg.wide) {
      lanes<u64>(reg)[lane] = value;
    } else {
      lanes<u32>(reg)[lane] = static_cast<u32>(value);
    }
  }
  LaneMask undefined(Reg reg) const { return validity[reg.slot].undefined; }
  void define(Reg reg, LaneMask mask) { validity[reg.slot].undefined &= ~mask; }
  u32 thread(int lane) const { return index * WARP_SIZE + lane; }
};

struct Block {
  u32 index = 0;  ///< in the grid, x fastest
  u32 seat = 0;   ///< among the resident blocks; a later block takes it over
  std::deque<Warp> warps;
  std::vector<Region> shared;
  u32 barriers_in_use = 0;                          ///< a bit for each that someone has arrived at
  std::array<u32, NAMED_BARRIERS> barrier_sizes{};  ///< 0 means every live thread
  std::map<u64, Mbarrier> mbarriers;                ///< by address
  std::vector<Block*> cluster;                      ///< by rank; empty if it is alone
  bool has_exited = false;
  // Of the machine's observers.
  std::vector<Observer*> hearing_runs;
  std::vector<Observer*> hearing_late_runs;  ///< those too
  std::vector<Observer*> hearing_global_accesses;
  std::vector<Observer*> hearing_other_accesses;
  std::vector<Observer*> hearing_habits;
};

/// "thread 5 of block (2, 1)".
std::string describe_thread(const Dim3& grid, const Dim3& block, u32 block_index, u32 thread);
std::string describe_thread(const Warp& warp, int lane);

/// The user's line for an instruction: its own, or else that of the innermost call that has one.
Site user_site(const Warp& warp, const Instruction& instruction);

/// Tells every observer.
void report(const Fault& fault);

/// Thrown to end a launch that cannot go on. The observers have been told why.
struct LaunchAborted {
  Fault::Kind cause;
};

[[noreturn]] void abort_launch(const Fault& fault);

}  // namespace pmpp::emulator
