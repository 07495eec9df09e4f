#include "emulator/machine/scheduler.h"

#include <set>
#include <utility>

#include "emulator/machine/barriers.h"
#include "emulator/machine/blocks.h"
#include "emulator/machine/paths.h"
#include "emulator/machine/shared_layout.h"

namespace pmpp::emulator {
namespace {

/// A block that reads flags makes way for others after this many rounds, even if it does not seem to be waiting.
constexpr int ROUNDS_BEFORE_MAKING_WAY = 64;
/// Waiting loops that count their tries never repeat a state. This many instructions of them are a deadlock too.
constexpr u64 PATIENCE = 20'000'000;
/// What starting a warp costs, so that a huge grid of empty kernels runs out of budget too.
constexpr u64 WARP_START_COST = 4;

struct Resident {
  Block* block = nullptr;
  u64 version = 0;       ///< of memory, at the end of its last round
  u64 quiet_rounds = 0;  ///< since memory last changed
  u64 fingerprint = 0;
  bool stuck = false;  ///< it has come back to the same state, so only another block can free it
  bool spun = false;   ///< in its last turn
};

class Scheduler {
 public:
  explicit Scheduler(Launch& launch) : launch_(launch), machine_(launch.machine) {}

  void run() {
    u64 last_change = machine_.executed;
    while (next_block_ < launch_.grid.count() || !waiting_.empty()) {
      const u64 version = machine_.version;
      resume_waiting_blocks();
      start_blocks();
      if (machine_.version != version ||
          !std::ranges::all_of(waiting_, [](const Resident& one) { return one.spun || one.stuck; })) {
        last_change = machine_.executed;
      } else if (std::ranges::all_of(waiting_, &Resident::stuck) || machine_.executed - last_change > PATIENCE) {
        stop(*waiting_.front().block, Fault::Kind::Deadlock);
      }
    }
  }

  void announce_habits() const {
    for (const std::unique_ptr<Block>& seat : seats_) {
      for (const Warp& warp : seat->warps) {
        for (const std::optional<Habit>& habit : warp.habits) {
          if (!habit) continue;
          for (Observer* observer : machine_.observers) observer->on_habit(*habit);
        }
      }
    }
  }

 private:
  void resume_waiting_blocks() {
    for (Resident& resident : waiting_) {
      if (run_block(resident)) retire(std::exchange(resident.block, nullptr));
    }
    std::erase_if(waiting_, [](const Resident& resident) { return resident.block == nullptr; });
  }

  /// Starts blocks until one finishes or the device is full.
  void start_blocks() {
    const std::size_t seats =
        static_cast<std::size_t>(launch_.blocks_per_multiprocessor) * machine_.gpu.multiprocessors;
    while (next_block_ < launch_.grid.count() &&
           (waiting_.empty() || waiting_.size() + exited_.size() + launch_.cluster.count() <= seats)) {
      const bool backwards = machine_.runs_backwards && launch_.grid.count() <= seats;
      std::optional index = static_cast<u32>(backwards ? launch_.grid.count() - 1 - next_block_ : next_block_);
      if (machine_.sample) index = machine_.sample(launch_, static_cast<u32>(next_block_));
      next_block_ = index ? next_block_ + 1 : launch_.grid.count();
      if (!index) {
        ++machine_.version;
        return;
      }
      if (launch_.cluster.count() > 1) {
        if (start_cluster(*index)) return;
        continue;
      }
      Resident resident = seat_block(*index);
      if (run_block(resident)) return retire(resident.block);
      waiting_.push_back(resident);
    }
  }

  Resident seat_block(u32 index) {
    if (free_seats_.empty())
      free_seats_.push_back(seats_.emplace_back(make_seat(launch_, static_cast<u32>(seats_.size()))).get());
    Resident resident{.block = free_seats_.back()};
    free_seats_.pop_back();
    start_block(*resident.block, index);
    machine_.executed += WARP_START_COST * resident.block->warps.size();
    ++machine_.version;
    return resident;
  }

  /// Seats all the blocks of the cluster that this one belongs to, once for each, and says whether it did.
  bool start_cluster(u32 index) {
    const u32 first = peer_of(launch_, index, 0);
    if (machine_.sample ? !sampled_clusters_.insert(first).second : index != first) return false;
    std::vector<Block*> cluster;
    cluster.reserve(launch_.cluster.count());
    for (u32 rank = 0; rank < launch_.cluster.count(); ++rank)
      cluster.push_back(waiting_.emplace_back(seat_block(peer_of(launch_, index, rank))).block);
    for (Block* block : cluster) block->cluster = cluster;
    return true;
  }

  /// A block keeps its seat until its whole cluster has ended, so that a stray use of its memory can be named.
  void retire(Block* block) {
    block->has_exited = true;
    for (Observer* observer : machine_.observers) observer->on_block_end(*block);
    if (block->cluster.empty()) return free_seats_.push_back(block);
    const std::vector<Block*> cluster = exited_.emplace_back(block)->cluster;
    if (!std::ranges::all_of(cluster, &Block::has_exited)) return;
    for (Block*& one : exited_) {
      if (one->cluster == cluster) free_seats_.push_back(std::exchange(one, nullptr));
    }
    std::erase(exited_, nullptr);
  }

  /// Gives every warp a turn, again and again. True if the block finished, false if it makes way for others.
  bool run_block(Resident& resident) {
    if (resident.stuck && resident.version == machine_.version) return false;
    Block& block = *resident.block;
    resident.spun = false;
    bool polled = false;
    for (int round = 1;; ++round) {
      if (machine_.executed > machine_.budget) stop(block, Fault::Kind::OutOfBudget);
      if (machine_.heartbeat) machine_.heartbeat();
      Turn best = machine_.in_lockstep ? run_in_lockstep(block) : Turn::Idle;
      LaneMask live = 0;
      for (std::size_t i = 0; i < block.warps.size(); ++i) {
        Warp& warp = block.warps[machine_.runs_backwards ? block.warps.size() - 1 - i : i];
        const Turn turn = machine_.in_lockstep ? best : run_warp(warp);
        best = further(best, turn);
        resident.spun |= turn == Turn::Spun;
        polled |= warp.polled;
        live |= warp.live;
      }
      if (live == 0) {
        ++machine_.version;
        return true;
      }
      if (release_barriers(block)) best = Turn::Worked;
      if (best == Turn::Idle) abort_blocked(block);
      look_for_cycle(resident);
      if (resident.stuck || best == Turn::Spun || (polled && round >= ROUNDS_BEFORE_MAKING_WAY)) return false;
    }
  }

  /// While memory stays the same, notes the block's state at rounds that are powers of two, and looks for it again in
  /// the next few. That finds an endless loop at once and costs a long computation next to nothing.
  void look_for_cycle(Resident& resident) const {
    if (std::exchange(resident.version, machine_.version) != machine_.version) {
      resident.quiet_rounds = 0;
      resident.stuck = false;
    }
    const u64 rounds = ++resident.quiet_rounds;
    const u64 since_noted = rounds - std::bit_floor(rounds);
    if (rounds < (resident.spun ? 16 : 256) || since_noted > 8) return;
    const u64 now = fingerprint(*resident.block);
    if (since_noted == 0) {
      resident.fingerprint = now;
    } else {
      resident.stuck = now == resident.fingerprint;
    }
  }

  /// Blames a path that is running, if there is one, rather than one that waits for it.
  [[noreturn]] void stop(Block& block, Fault::Kind kind) const {
    Warp* blamed = nullptr;
    const Path* at = nullptr;
    for (Warp& warp : block.warps) {
      for (const Path& path : warp.paths) {
        if (at != nullptr && !is_more_to_blame(path.state, at->state)) continue;
        blamed = &warp;
        at = &path;
      }
    }
    if (at == nullptr) throw LaunchAborted{kind};
    blamed->chain = at->chain;
    // The end of a straight run has the line of the loop or barrier; its start may have any line.
    const Instruction* instruction = &launch_.program.code[at->next];
    while (instruction->flow == Flow::Next) ++instruction;
    const u64 not_started = launch_.grid.count() - next_block_;
    // The host is held up in its call, and so cannot raise a flag that it would on a GPU.
    const bool waits_for_host = kind == Fault::Kind::Deadlock && blamed->polled_the_host;
    abort_launch({.kind = waits_for_host ? Fault::Kind::Unsupported : kind,
                  .warp = *blamed,
                  .lane = first_lane(at->lanes),
                  .instruction = *instruction,
                  .value = not_started,
                  .text = "a kernel that waits for the host"});
  }

  Launch& launch_;
  Machine& machine_;
  u64 next_block_ = 0;
  std::vector<Resident> waiting_;
  std::vector<std::unique_ptr<Block>> seats_;
  std::vector<Block*> exited_;
  std::vector<Block*> free_seats_;
  std::set<u32> sampled_clusters_;  ///< by their first blocks
};

}  // namespace

std::optional<Fault::Kind> run_launch(Launch& launch) {
  launch.last_region.assign(launch.program.code.size(), nullptr);
  launch.machine.last_step = 0;
  launch.run_changes.assign(launch.program.code.size() + 1, {});
  launch.first_validity.resize(launch.program.slots);
  for (const Routine& routine : launch.program.routines) {
    for (const Reg reg : routine.registers) launch.first_validity[reg.slot].undefined = ALL_LANES;
  }
  for (Observer* observer : launch.machine.observers) observer->on_launch_begin(launch);
  Scheduler scheduler(launch);
  std::optional<Fault::Kind> stopped;
  try {
    scheduler.run();
  } catch (const LaunchAborted& aborted) {
    stopped = aborted.cause;
  }
  scheduler.announce_habits();
  for (Observer* observer : launch.machine.observers) observer->on_launch_end(launch);
  return stopped;
}

}  // namespace pmpp::emulator
