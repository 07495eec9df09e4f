#include "emulator/checks/profiler.h"

namespace pmpp::emulator {
namespace {

/// A warp could run about this many instructions while a flag passes from one block to another.
constexpr double HOP_INSTRUCTIONS = 100;

template <class T>
[[gnu::noinline]] void make(std::unique_ptr<T>& pointer) {
  pointer = std::make_unique<T>();
}

void add_to_line(std::vector<LineCounts>& lines, const std::string& file, int line, const Counts& counts,
                 const WorstAccess& worst) {
  auto place = std::ranges::lower_bound(lines, std::tie(file, line), {},
                                        [](const LineCounts& one) { return std::tie(one.file, one.line); });
  if (place == lines.end() || place->line != line || place->file != file) place = lines.insert(place, {file, line});
  place->counts += counts;
  if (worst.is_worse_than(place->worst)) place->worst = worst;
}

/// Stores the offsets less `origin`, and says whether that is what was there.
PMPP_VECTORISED bool same_offsets(Lanes<u32>& relative, const Lanes<u32>& offsets, u32 origin) {
  const Lanes<u32> given = offsets;
  u32 difference = 0;
  for (int lane = 0; lane < WARP_SIZE; ++lane) {
    difference |= relative[lane] ^ (given[lane] - origin);
    relative[lane] = given[lane] - origin;
  }
  return difference == 0;
}

}  // namespace

inline bool Profiler::Pattern::repeats(const Access& access, u32 alignment) {
  const Stride& now = access.stride;
  const u64 now_kind = u64{access.form->writes} << 50 | u64{access.region->is_side_input} << 49 | u64{now.holds} << 48 |
                       u64{access.form->size} << 32 | access.lanes;
  const bool same_kind = std::exchange(kind, now_kind) == now_kind;
  if (!now.holds)
    return same_offsets(relative, access.offsets, access.offsets[first_lane(access.lanes)] & ~(alignment - 1)) &&
           same_kind;
  if (same_kind && now.step == stride.step && now.half_step == stride.half_step &&
      ((now.first ^ stride.first) & (alignment - 1)) == 0)
    return true;
  stride = now;
  return false;
}

void Profiler::on_launch_begin(const Launch& launch) {
  tallies_.clear();
  tallies_.resize(launch.program.code.size());
  longest_warp_ = 0;
  handoffs_.begin_launch(launch.program, HOP_INSTRUCTIONS);
}

void Profiler::on_block_begin(const Block& block) { handoffs_.begin_block(block); }

void Profiler::on_run(const Warp& warp, u32, u32, LaneMask) {
  longest_warp_ = std::max(longest_warp_, warp.executed + static_cast<u64>(handoffs_.delay(warp.block)));
}

inline Profiler::MemoryTally& Profiler::tally_of(const Access& access) {
  std::unique_ptr<MemoryTally>& tally = tallies_[access.instruction.index];
  if (!tally) [[unlikely]]
    make(tally);
  return *tally;
}

void Profiler::on_access(const Access& access) {
  const MemoryForm& form = *access.form;
  const Region& region = *access.region;
  if (region.kind == Region::Kind::Argument || access.lands) return;
  if (form.strong) handoffs_.on_access(access, static_cast<double>(access.warp.executed));
  if (region.space == Space::Local || form.space == Space::Const || (form.reads && form.writes))
    return on_rare_access(access);
  MemoryTally& tally = tally_of(access);
  const bool shared = region.space == Space::Shared;
  Pattern& last = tally.last[shared ? 1 : 0];
  if (!last.repeats(access, shared ? BANK_BYTES : SECTOR_BYTES)) on_new_pattern(tally, access);
  ++last.uncounted;
}

void Profiler::on_habit(const Habit& habit) {
  if (habit.repeats == 0) return;
  on_access(habit.access);
  tally_of(habit.access).last[1].uncounted += habit.repeats - 1;
}

[[gnu::noinline]] void Profiler::on_rare_access(const Access& access) {
  const MemoryForm& form = *access.form;
  Counts& counts = tally_of(access).counts;
  const u64 active = lane_count(access.lanes);
  if (access.region->space == Space::Local) {
    if (form.reads && !passes_a_parameter(access.instruction)) counts[LOCAL_LOAD_BYTES] += active * form.size;
  } else if (form.space == Space::Const) {
    const u32 first = access.offsets[first_lane(access.lanes)];
    if (std::ranges::count(access.offsets, first) != WARP_SIZE) counts[DIVERGENT_CONSTANT_BYTES] += active * form.size;
  } else {
    counts[access.region->space == Space::Shared ? SHARED_ATOMICS : GLOBAL_ATOMICS] += active;
  }
}

void Profiler::count_repeats(Counts& counts, Pattern& pattern) {
  const u64 times = std::exchange(pattern.uncounted, 0);
  if (times == 0) return;
  counts[pattern.counters->requests] += times;
  counts[pattern.counters->moved] += times * pattern.traffic.moved;
  counts[pattern.counters->fewest] += times * pattern.traffic.fewest;
  counts[pattern.counters->bytes] += times * pattern.bytes;
  counts[pattern.counters == &GLOBAL_STORES ? GLOBAL_STORE_DISTINCT_BYTES : GLOBAL_LOAD_DISTINCT_BYTES] +=
      times * pattern.traffic.distinct_bytes;
}

[[gnu::noinline]] void Profiler::on_new_pattern(MemoryTally& tally, const Access& access) {
  const MemoryForm& form = *access.form;
  const bool shared = access.region->space == Space::Shared;
  Pattern& last = tally.last[shared ? 1 : 0];
  count_repeats(tally.counts, last);
  // `ldmatrix` serves each matrix by itself, as a store serves each quarter of a warp.
  const bool can_pair = form.reads && access.instruction.flow == Flow::Next;
  last.traffic = shared ? shared_traffic(access.offsets, access.lanes, form.size, can_pair)
                        : global_traffic(access.offsets, access.lanes, form.size);
  if (shared || access.region->is_side_input) last.traffic.distinct_bytes = 0;
  last.counters =
      &(shared ? (form.writes ? SHARED_STORES : SHARED_LOADS) : (form.writes ? GLOBAL_STORES : GLOBAL_LOADS));
  last.bytes = lane_count(access.lanes) * form.size;
  if (tally.worst.size == 0 || last.traffic.moved - last.traffic.fewest > tally.worst.waste())
    tally.worst = {shared,       form.writes,   form.size, last.traffic.moved, last.traffic.fewest,
                   access.lanes, access.offsets};
}

void Profiler::on_launch_end(const Launch& launch) {
  const Program& program = launch.program;
  const u64 warps = round_up(launch.block.count(), WARP_SIZE) / WARP_SIZE;
  LaunchCounts result{
      .kernel = program.name,
      .instance = program.instance,
      .from_library = program.from_library,
      .grid = {launch.grid.x, launch.grid.y, launch.grid.z},
      .block = {launch.block.x, launch.block.y, launch.block.z},
      .registers = launch.registers,
      .shared_bytes = program.static_shared + launch.dynamic_shared,
      .occupancy = static_cast<double>(warps * launch.blocks_per_multiprocessor) / launch.machine.gpu.most_warps,
      .longest_warp = std::max(longest_warp_, launch.longest_warp)};
  RunChange ran;
  for (std::size_t i = 0; i < program.code.size(); ++i) {
    ran = {ran.warps + launch.run_changes[i].warps, ran.lanes + launch.run_changes[i].lanes};
    if (ran.warps == 0) continue;
    const Instruction& instruction = program.code[i];
    Counts counts = tallies_[i] ? tallies_[i]->counts : Counts{};
    if (tallies_[i]) {
      for (Pattern& pattern : tallies_[i]->last) count_repeats(counts, pattern);
    }
    counts[WARP_INSTRUCTIONS] = instruction.counted ? ran.warps : 0;
    counts[LANE_INSTRUCTIONS] = instruction.counted ? ran.lanes : 0;
    counts[BARRIERS] = instruction.flow == Flow::Barrier ? ran.warps : 0;
    counts[MULTIPLY_ADDS] = ran.lanes * instruction.multiply_adds;
    counts[TENSOR_MULTIPLY_ADDS] = instruction.on_tensor_cores ? counts[MULTIPLY_ADDS] : 0;
    result.counts += counts;
    if (instruction.site.file == nullptr) continue;
    add_to_line(result.lines, *instruction.site.file, instruction.site.line, counts,
                tallies_[i] ? tallies_[i]->worst : WorstAccess{});
  }
  add(last_ = std::move(result));
}

void Profiler::add(const LaunchCounts& launch) {
  ++profile_.launch_count;
  profile_.library_launches += launch.from_library ? 1 : 0;
  profile_.longest_warps += launch.longest_warp;
  profile_.counts += launch.counts;
  for (const LineCounts& line : launch.lines)
    add_to_line(profile_.lines, line.file, line.line, line.counts, line.worst);
  if (profile_.launches.size() < Profile::MAX_LAUNCHES) profile_.launches.push_back(launch);
}

}  // namespace pmpp::emulator
