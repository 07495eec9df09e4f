/// @file
/// A kernel and the functions that it calls, decoded into steps that each work on a whole warp.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "emulator/machine/fragment.h"
#include "emulator/machine/memory.h"

namespace pmpp::emulator {

struct Warp;
struct Instruction;
struct DefinedFunction;

/// A slot of 32 words in a warp's register file. A 64-bit register takes two, and a predicate holds 0 or 1.
/// Constants and special registers are slots too, so that every operand is read the same way.
struct Reg {
  u32 slot = 0;  ///< slot 0 is the constant zero
  bool wide = false;
};

inline u64 all_bits(Reg reg) { return reg.wide ? ~u64{0} : ~u32{0}; }

/// Holds the local address of the running function's frame.
inline constexpr Reg FRAME = {2, true};
/// Where the lanes of a collective gather their operands when they call it from different places.
inline constexpr std::array<Reg, 6> GATHERED = {{{4}, {6}, {8}, {10}, {12}, {14}}};
inline constexpr u32 FIRST_FREE_SLOT = 16;

using Handler = void (*)(Warp&, const Instruction&, LaneMask);

/// Where an instruction comes from in the user's own code.
struct Site {
  const std::string* file = nullptr;  ///< null if no line of the user's is known
  int line = 0;
  bool exact = false;  ///< false if the line is a neighbour's, because the compiler gave none
  bool moved = false;  ///< it has no line of its own, as when the compiler has moved it out of a loop
};

/// What an instruction does to the flow of control. Anything but Next ends a straight run.
enum class Flow : u8 { Next, Jump, Table, Call, Return, Exit, Barrier, Collective };

/// How undefined bits pass from an instruction's sources to its result.
enum class Taint : u8 {
  Handled,     ///< the handler sees to it
  Whole,       ///< any undefined bit spoils the whole result
  Bitwise,     ///< only the bits that change when the undefined ones do
  Comparison,  ///< of integers: only if the undefined bits could change the answer
};

/// The steps whose result may be settled by a part of their sources, and those that lead from one to another.
enum class Logic : u8 { None, Select, And, Or, Extension, SignedComparison, UnsignedComparison };

/// The kinds of statement that idioms are recognised by.
enum class Family : u8 { Other, MoveOrConversion, Comparison, AtomicAdd, CompareAndSwap, WarpgroupProduct };

enum class Scope : u8 { Block, Device };

/// What the checks need to know about a memory instruction.
struct MemoryForm {
  Space space = Space::Generic;
  u8 size = 0;          ///< bytes for each lane
  u8 element_size = 0;  ///< of one element of a vector
  bool reads = false;
  bool writes = false;
  bool strong = false;  ///< atomic, relaxed or volatile
  bool is_volatile = false;
  bool acquires = false;
  bool releases = false;
  bool result_used = true;
  bool is_mbarrier = false;  ///< it orders threads by signals, and not as a flag does
  Scope scope = Scope::Device;
  // The compiler loads what the source does not. These have a bit for each element of a vector, or one for a scalar.
  u8 unread = 0;       ///< it only fills out the vector
  u8 speculative = 0;  ///< some lanes may discard its value
  u8 overhang = 0;     ///< the unread bytes at the end, which may lie outside the array
};

enum class BarrierKind : u8 { Sync, Arrive, Count, And, Or };

/// A parameter or result in a frame.
struct FrameSlot {
  u32 offset = 0;
  u32 size = 0;
};

/// One step. A PTX instruction becomes one or more, of which only the last is counted.
struct Instruction {
  Handler run = nullptr;
  Flow flow = Flow::Next;
  Taint taint = Taint::Handled;
  bool guard_negated = false;
  bool counted = false;
  u32 guard = 0;    ///< a predicate's slot, or 0
  u32 stretch = 0;  ///< from 1, of Program::stretches, if one starts here
  Reg result;
  std::array<Reg, 4> sources{};
  s64 offset = 0;  ///< added to an address
  MemoryForm memory;
  u32 index = 0;          ///< in Program::code
  u32 habit = 0;          ///< from 1, if it may become one
  u32 mode = 0;           ///< a detail that only the handler understands
  u32 target = 0;         ///< of a jump, an instruction; of a direct call, a routine
  u32 rank = 0;           ///< diverged lanes run lowest rank first
  u32 ordinal = 0;        ///< how many counted instructions come before it
  u32 multiply_adds = 0;  ///< for each lane
  bool on_tensor_cores = false;
  bool notes_discards = false;    ///< on the first step of a straight run: it fills Warp::discards
  bool can_discard = false;       ///< whether some lanes may ignore one of its sources
  bool takes_idle_lanes = false;  ///< it is pure, and both safe and no slower on all 32 lanes
  bool loads_an_argument = false;
  Family family = Family::Other;
  Logic logic = Logic::None;
  /// Of an `or`, the bits of which any one, set in a source, settles all that follows from the result. Of an `and`,
  /// the same for a clear bit. Of an extension, the bits that it keeps.
  u64 logic_bits = 0;
  Handler inner = nullptr;  ///< what a wrapping handler runs; of a load, what runs it if it may become a habit
  std::vector<Reg> results;
  std::vector<Reg> values;
  std::vector<u32> targets;
  std::vector<Fragment> fragments;  ///< of a multiplication, in the order d, a, b, c
  std::vector<FrameSlot> arguments;
  std::vector<FrameSlot> returns;
  FrameSlot local_array{};  ///< the one that its address comes from, if its size is not 0
  u8 shared_name = 0;       ///< from 1, of Program::dynamic_shared_names, if its address comes from one
  Site site;
  const ptx::Statement* statement = nullptr;  ///< that it is a step of; null if the decoder added it
  std::string text;                           ///< its opcode, or what is unsupported about it

  /// Whether all that it does is to compute its result from its sources.
  bool is_pure() const { return taint != Taint::Handled; }
  bool writes(Reg reg) const {
    return result.slot == reg.slot || std::ranges::count(results, reg.slot, &Reg::slot) > 0;
  }
  bool reads(Reg reg) const {
    return guard == reg.slot || std::ranges::count(sources, reg.slot, &Reg::slot) > 0 ||
           std::ranges::count(values, reg.slot, &Reg::slot) > 0;
  }
  /// Whether some lanes may go on to the instruction after it.
  bool falls_through() const {
    return guard != 0 || (flow != Flow::Jump && flow != Flow::Table && flow != Flow::Return && flow != Flow::Exit);
  }
};

/// Whether a load or a store is one by which a function gets its arguments. The emulator keeps those in local memory,
/// and a GPU in registers.
inline bool passes_a_parameter(const Instruction& instruction) {
  return instruction.statement != nullptr && !instruction.statement->modifiers.empty() &&
         instruction.statement->modifiers.front() == "param";
}

/// The steps that may follow one.
inline std::vector<u32> successors(const std::vector<Instruction>& code, u32 index) {
  const Instruction& last = code[index];
  std::vector<u32> next = last.targets;
  if (last.flow == Flow::Jump) next.push_back(last.target);
  if (last.falls_through() && index + 1 < code.size()) next.push_back(index + 1);
  return next;
}

/// A function within a Program.
struct Routine {
  u64 address = 0;  ///< what a function pointer to it holds
  u32 entry = 0;
  u32 frame_size = 0;
  std::string mangled_name;
  std::vector<FrameSlot> parameters;
  std::vector<FrameSlot> results;
  std::vector<Reg> registers;  ///< saved around a recursive call
  // What debug information refers to.
  const DefinedFunction* function = nullptr;
  std::map<std::string, Reg> named_registers;  ///< of its outermost scope
  std::map<std::string, FrameSlot> locals;
};

enum class Special : u8 {
  TidX,
  TidY,
  TidZ,
  NtidX,
  NtidY,
  NtidZ,
  CtaidX,
  CtaidY,
  CtaidZ,
  NctaidX,
  NctaidY,
  NctaidZ,
  ClusteridX,
  ClusteridY,
  ClusteridZ,
  NclusteridX,
  NclusteridY,
  NclusteridZ,
  InClusterX,
  InClusterY,
  InClusterZ,
  ClusterX,
  ClusterY,
  ClusterZ,
  ClusterRank,
  ClusterBlocks,
  HasClusters,
  Lane,
  WarpId,
  Multiprocessor,
  MaskEq,
  MaskLe,
  MaskLt,
  MaskGe,
  MaskGt,
  DynamicShared,
  TotalShared,
  WorkspaceHigh,
  WorkspaceLow,
  Parameters
};

struct SharedArray {
  std::string name;
  u64 size = 0;
  bool dynamic = false;
  u32 address = 0;
};

struct Loop {
  u32 head = 0;   ///< its first instruction
  u32 latch = 0;  ///< the last that leads back there. The loop is every instruction that ranks between the two.
  /// Neither another thread, nor the clock, nor a call can end it. So a thread that is at its head twice, with the same
  /// values in its `deciders`, never leaves it.
  bool is_self_contained = false;
  std::vector<Reg> deciders{};
  std::vector<u32> awaited{};  ///< the atomic and volatile reads that bear on whether it ends
};

/// A load whose value is only compared with others.
struct TestedLoad {
  struct Test {
    u32 step = 0;  ///< the last of its comparison
    Reg other{};
  };

  u32 load = 0;
  std::vector<Test> tests{};
  /// The store to the same address, if all that the one test decides is whether that and a few others are made.
  std::optional<u32> guarded_store{};
};

/// Pure steps that follow one another with no guard. If their inputs are defined, so is all that they compute, and they
/// need no checks between them.
struct Stretch {
  struct Task {
    Handler run = nullptr;
    u32 step = 0;
    LaneMask also = 0;  ///< lanes that it may as well run on, since nothing outside the stretch reads its result
  };

  u32 steps = 0;
  std::vector<u32> inputs;   ///< slots
  std::vector<Task> tasks;   ///< the steps that are not among Program::preparations
  std::vector<u32> outputs;  ///< the slots that it writes and something else may read
};

struct Program {
  std::string name;      ///< demangled, without its parameters
  std::string instance;  ///< the same, with its template arguments
  std::string mangled_name;
  bool from_library = false;
  /// It is a library's by its namespace and by its file, so the races among its own threads are not the user's.
  bool is_trusted = false;
  bool signals = false;  ///< whether it can order threads by more than block and warp barriers
  bool syncs_warps = false;
  bool works_asynchronously = false;  ///< with TMA or `wgmma`
  bool packs_shared = false;          ///< its shared arrays lie close together, within reach of `wgmma`
  std::vector<Instruction> code;
  std::vector<Routine> routines;  ///< the kernel is first
  std::vector<Loop> loops;
  std::vector<Stretch> stretches;
  /// The steps whose results depend only on the arguments and on a thread's place in its block, and so are run once for
  /// all the blocks that take one seat.
  std::vector<u32> preparations;
  u32 habits = 0;
  u32 slots = FIRST_FREE_SLOT;
  std::vector<std::pair<Reg, u64>> constants;
  std::vector<std::pair<Reg, Special>> specials;
  std::vector<SharedArray> shared_arrays;
  u64 static_shared = 0;
  u32 argument_bytes = 0;
  std::vector<std::string> dynamic_shared_names;  ///< under which it uses its `extern __shared__` memory
  std::vector<TestedLoad> tested_loads;
  u32 stack_size = 0;  ///< with each function called once
  bool may_recurse = false;
};

}  // namespace pmpp::emulator
