// Which warps are recorded, and where one step ends and the next begins.
#include "inspect/replay/recorder.h"

#include "inspect/replay/packing.h"

namespace pmpp::inspect {
namespace {

using emulator::Flow;

/// The compiler ends each piece of code with a jump, under whatever line came last. `break` has a line of its own.
bool is_only_glue(const Instruction& instruction) {
  if (instruction.statement == nullptr) return true;
  if (instruction.flow != Flow::Jump || instruction.guard != 0) return false;
  const ptx::Statement* before = (&instruction - 1)->statement;
  return before == nullptr || before->position == instruction.statement->position;
}

}  // namespace

std::optional<u32> index_in(const Dim3& extent, const Dim3& place) {
  if (place.x >= extent.x || place.y >= extent.y || place.z >= extent.z) return std::nullopt;
  return (place.z * extent.y + place.y) * extent.x + place.x;
}

void Recorder::on_start(const Sources& sources, const std::vector<LentArray>& arrays) {
  sources_ = &sources;
  is_following_ = calls_++ == selection_.call;
  if (!is_following_) return;
  for (const LentArray& array : arrays) {
    arrays_[array.region] = static_cast<u32>(recording_.arrays.size());
    recording_.arrays.push_back(
        {array.region->name, Space::Global, array.format, array.extents, array.region->size / size_of(array.format)});
  }
}

void Recorder::on_launch_begin(const Launch& launch) {
  if (!is_following_) return;
  launch_ = &launch;
  lines_.enter(launch.program);
  writers_.begin(launch);
  std::vector<Variable>& variables = recording_.variables;
  if (!programs_.contains(&launch.program)) {
    const KnownProgram& known =
        programs_[&launch.program] = {debug_info_.variables_of(launch.program), static_cast<u32>(variables.size())};
    variables.insert(variables.end(), known.variables.all.begin(), known.variables.all.end());
  }
  program_ = &programs_[&launch.program];
  recording_.scopes.emplace_back(program_->first_variable, program_->first_variable + program_->variables.all.size());
}

void Recorder::on_launch_end(const Launch&) {
  place_races();
  close_step();
  warps_.clear();
  for (const Region* region : std::exchange(shared_, {})) arrays_.erase(region);
  launch_ = nullptr;
}

bool Recorder::is_chosen(const Warp& warp) const {
  const auto launch = static_cast<u32>(writers_.launches().size() - 1);
  const auto has_this_block = [&](const ThreadId& one) {
    return one.launch == launch && one.block == warp.block.index;
  };
  return selection_.launch.value_or(launch) == launch &&
         (!selection_.block || index_in(launch_->grid, *selection_.block) == warp.block.index) &&
         (!selection_.thread ||
          index_in(launch_->block, *selection_.thread).value_or(NONE) / WARP_SIZE == warp.index) &&
         (selection_.blocks_of.empty() || std::ranges::any_of(selection_.blocks_of, has_this_block));
}

void Recorder::on_block_begin(const emulator::Block& block) {
  if (!is_following_) return;
  place_races();
  close_step();
  writers_.begin(block);
  for (const Region& region : block.shared) arrays_.erase(&region);
  for (const Warp& warp : block.warps) warps_.erase(&warp);
  if (!is_full_ && std::ranges::none_of(warps_, [](const auto& one) { return one.first->live != 0; }))
    steps_of_whole_blocks_ = recording_.steps.size();
  for (const Warp& warp : block.warps) {
    if (is_full_ || launch_->program.from_library) continue;
    if (is_chosen(warp)) {
      warps_[&warp] = {};
    } else {
      recording_.extent = Recording::Extent::SomeBlocks;
    }
  }
}

void Recorder::stop_recording() {
  is_full_ = true;
  warps_.clear();
  recording_.extent = steps_of_whole_blocks_ > 0 ? Recording::Extent::SomeBlocks : Recording::Extent::CutShort;
}

void Recorder::open_step(const Warp& warp, u32 line, LaneMask lanes) {
  close_step();
  if (recording_.steps.size() >= selection_.most_steps) return stop_recording();
  recording_.steps.push_back({.launch = static_cast<u32>(writers_.launches().size() - 1),
                              .block = warp.block.index,
                              .warp = warp.index,
                              .line = line,
                              .first_touch = static_cast<u32>(recording_.touches.size()),
                              .first_change = static_cast<u32>(recording_.changes.size())});
  open_ = &warp;
  has_branched_ = false;
  const bool is_first = std::exchange(warps_[&warp].last_step, recording_.steps.size() - 1) == NONE;
  if (is_first) assign_arguments(warp, lanes);
}

void Recorder::close_step() {
  for (const auto& [variable, lanes] : std::exchange(changed_, {})) {
    const Values& values = warps_[open_].variables[variable];
    Lanes<u64> packed{};
    std::size_t count = 0;
    for (const int lane : EachLane(lanes)) packed[count++] = values.bits[lane];
    recording_.changes.push_back(
        {program_->first_variable + variable, lanes, static_cast<u32>(recording_.words.size())});
    pack({packed.data(), count}, program_->variables.all[variable].format, recording_.words);
  }
  open_ = nullptr;
}

void Recorder::before_step(const Warp& warp, const Instruction& given, LaneMask lanes) {
  if (&warp != open_ && !warps_.contains(&warp)) return;
  // A collective that lanes reach from different places runs on a copy of its instruction.
  if (given.flow == Flow::Collective && given.sources[0].slot == emulator::GATHERED[0].slot) return;
  const u32 index = given.index;
  const bool is_own = lines_.is_own(index);
  const bool is_glue = index > 0 && is_only_glue(given);
  const u32 line = lines_.of(warp, index);
  if (line == 0 || (is_glue && &warp != open_)) return;
  const auto starts_a_step = [&] {
    const Step& step = recording_.steps.back();
    // The end of a `for` and its next test are one step, but each round of a loop on one line is its own.
    const bool goes_round = given.rank < last_rank_ && has_branched_;
    return is_own && (step.line != line || step.chain != warp.chain || goes_round || step.is_barrier != 0);
  };
  if (&warp != open_ || (!is_glue && starts_a_step())) {
    open_step(warp, line, lanes);
    if (open_ == nullptr) return;
    u32 chain = warp.chain;
    u32 own = index;
    for (; !lines_.is_own(own); chain = launch_->chains[chain].caller) own = launch_->chains[chain].call;
    recording_.steps.back().instruction = own;
    recording_.steps.back().chain = chain;
    last_rank_ = launch_->program.code[own].rank;
  }
  Step& step = recording_.steps.back();
  if (!is_glue) {
    step.lanes |= lanes;
    step.is_barrier |= given.flow == Flow::Barrier ? 1 : 0;
  }
  if (is_own && !is_glue) {
    step.instruction = index;
    last_rank_ = given.rank;
    has_branched_ |= given.flow == Flow::Jump && given.guard != 0;
  }
  bind(warp, program_->variables.before_step[index], lanes);
}

void Recorder::after_step(const Warp& warp, const Instruction& instruction, LaneMask lanes) {
  if (&warp != open_) return;
  const u32 index = instruction.index;
  if (instruction.flow != Flow::Collective || instruction.sources[0].slot != emulator::GATHERED[0].slot)
    bind(warp, program_->variables.after_step[index], lanes);
}

Recording Recorder::finish() {
  Recording& made = recording_;
  if (is_full_ && steps_of_whole_blocks_ > 0 && steps_of_whole_blocks_ < made.steps.size()) {
    const auto end = static_cast<u32>(steps_of_whole_blocks_);
    made.touches.resize(made.steps[end].first_touch);
    made.changes.resize(made.steps[end].first_change);
    made.steps.resize(end);
    std::erase_if(made.snapshots, [&](const Snapshot& snapshot) { return snapshot.step >= end; });
    for (Write& write : made.writes) write.step = write.step < end ? write.step : NONE;
    for (Mark& mark : made.marks) {
      for (Mark::Side& side : mark.sides) side.step = side.step < end ? side.step : NONE;
    }
  }
  made.launches = writers_.launches();
  made.lines = lines_.all();
  return std::move(made);
}

}  // namespace pmpp::inspect
