#include "timing/meter.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <set>

#include "timing/factors.h"

namespace pmpp::timing {
namespace {

using namespace emulator;

/// A warp by itself issues an instruction about this often, and loses this much at a branch and at a barrier.
constexpr double ISSUE_CYCLES = 2;
constexpr double BRANCH_CYCLES = 8;
constexpr double BARRIER_CYCLES = 25;
/// The loads of about this many turns of an unrolled loop are in flight together.
constexpr u32 UNROLLED_TURNS = 3;
/// A warp that reads the clock this often, and no memory, is waiting for it, and is hurried on.
constexpr u32 IDLE_CLOCK_READS = 256;

/// Numbers each outermost loop, and each straight run outside all loops.
std::vector<u32> nests_of(const Program& program) {
  const std::vector<Instruction>& code = program.code;
  std::vector<u32> nests(code.size());
  for (u32 index = 0; index < code.size(); ++index)
    nests[index] = index > 0 && code[index - 1].flow == Flow::Next ? nests[index - 1] : code[index].rank;
  for (const Loop& loop : program.loops) {
    for (u32 index = 0; index < code.size(); ++index) {
      if (code[index].rank >= code[loop.head].rank && code[index].rank <= code[loop.latch].rank)
        nests[index] = std::min(nests[index], code[loop.head].rank);
    }
  }
  return nests;
}

/// The emulator's own names end with it.
Site lasting(Site site) {
  static std::mutex mutex;
  static std::set<std::string> names;
  const std::scoped_lock lock(mutex);
  if (site.file != nullptr) site.file = &*names.insert(*site.file).first;
  return site;
}

std::vector<InstructionUsage> blank_table(const Program& program, const GpuRates& rates) {
  const std::vector<InstructionCost> costs = costs_of(program, rates);
  const std::vector<u32> nests = nests_of(program);
  std::vector<InstructionUsage> table;
  table.reserve(costs.size());
  for (u32 index = 0; index < costs.size(); ++index)
    table.push_back(
        {.index = index, .cost = costs[index], .site = lasting(program.code[index].site), .nest = nests[index]});
  return table;
}

}  // namespace

u32 sampled_block(u64 blocks, u32 turn) {
  // Steps of the golden ratio never bunch up, and fall into no rhythm with a grid's rows.
  auto step = static_cast<u64>(0.6180339887 * static_cast<double>(blocks)) | 1;
  while (std::gcd(step, blocks) != 1) step += 2;
  return static_cast<u32>((blocks / 3 + turn * step) % blocks);
}

void Meter::on_launch_begin(const Launch& launch) {
  const Program& program = launch.program;
  const auto known = resources_.find(program.mangled_name);
  usage_ = {.kernel = program.instance,
            .mangled_name = program.mangled_name,
            .grid = launch.grid,
            .block = launch.block,
            .blocks = static_cast<double>(launch.grid.count()),
            .shared_bytes = program.static_shared + launch.dynamic_shared,
            .local_bytes = program.routines[0].frame_size,
            .resources = known != resources_.end() ? known->second : KernelResources(),
            .static_instructions = program.code.back().ordinal};
  table_.clear();
  seats_.clear();
  memory_.begin_launch();
  handoffs_.begin_launch(program, 2 * gpu_.rates.l2_latency);
  chosen_.clear();
  // A chain of blocks shows only in all of them.
  if (most_blocks_ == 0 || launch.grid.count() <= most_blocks_ || handoffs_.can_wait()) return;
  // The first has work even where most of a grid has none.
  chosen_.push_back(0);
  for (u32 turn = 0; turn < most_blocks_; ++turn) chosen_.push_back(sampled_block(launch.grid.count(), turn));
  std::ranges::sort(chosen_);
}

void Meter::end_block(BlockClock& block) {
  if (std::exchange(block.number, 0) == 0) return;
  ++usage_.metered_blocks;
  usage_.block_cycles += block.cycles;
  usage_.longest_block = std::max(usage_.longest_block, block.cycles);
}

void Meter::on_block_begin(const Block& block) {
  if (seats_.size() <= block.seat) seats_.resize(block.seat + 1);
  BlockClock& seat = seats_[block.seat];
  end_block(seat);
  if (!chosen_.empty() && !std::ranges::binary_search(chosen_, block.index)) return;
  const Program& program = block.warps.front().launch.program;
  if (table_.empty()) {
    if (!blank_tables_.contains(&program)) blank_tables_[&program] = blank_table(program, gpu_.rates);
    table_ = blank_tables_[&program];
  }
  seat.number = ++blocks_so_far_;
  seat.cycles = 0;
  seat.warps.assign(block.warps.size(), {.registers = std::vector<Ready>(program.slots)});
  handoffs_.begin_block(block);
}

/// The metered blocks may be busier or idler than the rest, so each step is given its true share of the runs.
void Meter::weigh_by_all_blocks(const Launch& launch) {
  double before = 1;
  double after = 1;
  s64 runs = 0;
  for (InstructionUsage& one : table_) {
    runs += launch.run_changes[one.index].warps;
    before += one[CYCLES];
    if (one[RUNS] > 0) one.scale(static_cast<double>(runs) * usage_.metered_blocks / usage_.blocks / one[RUNS]);
    after += one[CYCLES];
  }
  usage_.block_cycles *= after / before;
}

void Meter::on_launch_end(const Launch& launch) {
  for (BlockClock& seat : seats_) end_block(seat);
  if (!chosen_.empty()) weigh_by_all_blocks(launch);
  usage_.is_one_line = handoffs_.longest_line() >= std::max(usage_.blocks / 2, 2.0);
  memory_.end_launch(usage_);
  if (handoffs_.last_wait() != nullptr) usage_.waiting_instruction = handoffs_.last_wait()->index;
  for (const InstructionUsage& one : table_) {
    if (one[RUNS] == 0 || (one.cost.issued == 0 && one[CYCLES] == 0 && one.form.size == 0)) continue;
    usage_.instructions.push_back(one);
    if (one.array == 0 || usage_.arrays.contains(one.array)) continue;
    usage_.arrays[one.array] = used_array(*launch.machine.memory.nearest(one.array));
  }
  ended_.push_back(std::move(usage_));
}

Meter::WarpClock* Meter::clock_of(const Warp& warp) {
  BlockClock& seat = seats_[warp.block.seat];
  return seat.number != 0 ? &seat.warps[warp.index] : nullptr;
}

Meter::Ready Meter::start_of(WarpClock& clock, const Instruction& step, u32 index) const {
  Ready start{clock.now};
  const auto wait_for = [&](const Ready& other) {
    if (other.time > start.time) start = other;
  };
  for (const Reg source : step.sources) wait_for(clock.registers[source.slot]);
  for (const Reg value : step.values) wait_for(clock.registers[value.slot]);
  wait_for(clock.registers[step.guard]);
  const MemoryForm& form = step.memory;
  if (form.size != 0 && form.space != Space::Param) {
    Ready& store = form.space == Space::Shared ? clock.shared_store : clock.global_store;
    // Two offsets from one register are plainly two addresses.
    const bool is_beside = clock.stored_through == step.sources[0].slot && !form.strong;
    if (!table_[index].cost.is_read_only && !is_beside) wait_for(store);
    if (form.writes && form.space != Space::Local && start.time > store.time) store = start;
    if (form.writes && form.space != Space::Shared) clock.stored_through = step.sources[0].slot;
  }
  if (start.time > clock.latest.time && !table_[index].cost.is_renaming) {
    clock.latest = start;
    clock.latest_index = index;
  }
  return start;
}

void Meter::time_steps(WarpClock& clock, const Warp& warp, u32 end) {
  for (u32 index = clock.next.value_or(warp.paths[0].next); index < end; ++index) {
    const Instruction& step = warp.launch.program.code[index];
    const InstructionCost& cost = table_[index].cost;
    Ready ready = start_of(clock, step, index);
    ready.time += cost.latency;
    clock.busy += ISSUE_CYCLES * cost.issued;
    if (step.result.slot != 0) clock.registers[step.result.slot] = ready;
    for (const Reg result : step.results) clock.registers[result.slot] = ready;
  }
  clock.next = std::max(clock.next.value_or(0), end);
}

void Meter::end_run(WarpClock& clock, u32 last) {
  const double waiting = std::max(clock.latest.time - clock.now, 0.0);
  // What is waited for comes early in a run, and most of the run's instructions after it.
  const double cycles = std::max(waiting + clock.busy / 2, clock.busy);
  const bool waits_for_load = clock.latest.load != Ready::NO_LOAD && waiting > 0;
  InstructionUsage& blamed = table_[waits_for_load ? clock.latest.load : waiting > 0 ? clock.latest_index : last];
  blamed.tallies[CYCLES] += cycles;
  if (waits_for_load && clock.latest.is_far) blamed.tallies[FAR_CYCLES] += waiting;
  clock.now += cycles;
  clock.busy = 0;
}

void Meter::on_run(const Warp& warp, u32 first, u32 end, LaneMask lanes) {
  WarpClock* clock = clock_of(warp);
  if (clock == nullptr) return;
  time_steps(*clock, warp, end);
  clock->next.reset();
  clock->turns = std::exchange(clock->last_run, first) == first ? clock->turns + 1 : 1;
  const Instruction& last = warp.launch.program.code[end - 1];
  if (!table_[end - 1].cost.is_predicated) {
    if (last.flow == Flow::Jump && last.statement != nullptr) clock->busy += BRANCH_CYCLES;
    end_run(*clock, end - 1);
  }
  for (u32 index = first; index < end; ++index) {
    ++table_[index].tallies[RUNS];
    table_[index].tallies[LANES] += lane_count(lanes);
  }
  BlockClock& seat = seats_[warp.block.seat];
  seat.cycles = std::max(seat.cycles, clock->now);
  if (const double delay = handoffs_.delay(warp.block); delay > 0)
    usage_.longest_chain = std::max(usage_.longest_chain, delay);
}

void Meter::on_access(const Access& access) {
  WarpClock* clock = clock_of(access.warp);
  const Instruction& step = access.instruction;
  if (clock == nullptr || (access.region->space == Space::Local && passes_a_parameter(step))) return;
  const u32 index = step.index;
  if (access.lands) {
    if (clock->copies.empty()) return;
    if (clock->copies.front().time > clock->latest.time) clock->latest = clock->copies.front();
    return clock->copies.pop_front();
  }
  // An instruction for the whole warp ends its run, which has been timed by now.
  const bool is_collective = step.flow != Flow::Next;
  if (!is_collective) time_steps(*clock, access.warp, index + 1);
  clock->clock_reads = 0;
  const double start = is_collective ? clock->now : start_of(*clock, step, index).time;
  const MemoryMeter::Delay delay =
      memory_.on_access(access, table_[index], seats_[access.warp.block.seat].number, start);
  handoffs_.on_access(access, start);
  const bool went_earlier = table_[index].cost.is_unrolled && clock->last_run == access.warp.paths[0].next &&
                            clock->turns % UNROLLED_TURNS != 0;
  const Ready ready = went_earlier ? Ready{start} : Ready{start + delay.cycles, index, delay.is_far};
  const auto arrives = [&](Reg result) {
    if (result.slot != 0 && ready.time > clock->registers[result.slot].time) clock->registers[result.slot] = ready;
  };
  arrives(step.result);
  for (const Reg result : step.results) arrives(result);
  if (!access.form->writes && step.results.empty() && step.result.slot == 0) clock->copies.push_back(ready);
}

void Meter::on_fence(const Warp& warp, LaneMask, Scope scope) {
  if (WarpClock* clock = clock_of(warp); clock != nullptr && scope == Scope::Device)
    clock->busy += 2 * gpu_.rates.l2_latency;
}

void Meter::on_block_sync(const Block& block) {
  BlockClock& seat = seats_[block.seat];
  if (seat.number == 0) return;
  seat.cycles += BARRIER_CYCLES;
  for (WarpClock& clock : seat.warps) clock.now = seat.cycles;
}

double Meter::cycles_at(const Warp& warp, const Instruction& instruction) {
  BlockClock& seat = seats_[warp.block.seat];
  // A block that reads the clock is metered from then on.
  if (seat.number == 0) {
    chosen_.clear();
    on_block_begin(warp.block);
  }
  WarpClock& clock = seat.warps[warp.index];
  const u32 index = instruction.index;
  time_steps(clock, warp, index);
  if (++clock.clock_reads > IDLE_CLOCK_READS) clock.busy += clock.now / 64;
  end_run(clock, index);
  const int resident = gpu_.resident_blocks(usage_.block.count(), usage_.resources.registers, usage_.shared_bytes);
  const u32 wave = warp.block.index / (std::max(resident, 1) * gpu_.multiprocessors);
  return LATENCY_FACTOR * (clock.now + wave * usage_.block_cycles / std::max(usage_.metered_blocks, 1.0));
}

}  // namespace pmpp::timing
