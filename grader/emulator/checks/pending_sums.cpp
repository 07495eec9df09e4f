#include "emulator/checks/pending_sums.h"

#include "emulator/checks/wording.h"

namespace pmpp::emulator {
namespace {

/// Unoptimised code keeps its variables in local memory, and stores to them through generic addresses.
bool stays_in_the_thread(const Program& program, const Instruction& step) {
  const Space space = step.memory.space;
  return step.memory.writes && (space == Space::Local || (space == Space::Generic && program.stack_size > 0));
}

}  // namespace

void PendingSums::on_block_begin(const Block& block) {
  if (!is_looking_) return;
  if (watches_.size() <= block.seat) watches_.resize(block.seat + 1);
  watches_[block.seat].assign(block.warps.size(), {std::vector<Doubt>(block.warps.front().launch.program.slots)});
}

void PendingSums::on_acquire(const Warp& warp, LaneMask, const Signal& signal) {
  if (!is_looking_ || signal.kind != Signal::Kind::Products) return;
  u32& ended = watches_[warp.block.seat][warp.index].ended;
  ended = std::max(ended, signal.count);
}

void PendingSums::on_run(const Warp& warp, u32 first, u32 end, LaneMask lanes) {
  if (!is_looking_) return;
  Watch& watch = watches_[warp.block.seat][warp.index];
  const std::vector<Instruction>& code = warp.launch.program.code;
  for (u32 index = first; index < end && watch.started > watch.ended; ++index) follow(watch, warp, code[index], lanes);
  const Instruction& last = code[end - 1];
  if (last.family != Family::WarpgroupProduct) return;
  watch.started = warp.async.product_groups + 1;
  for (const Reg sum : last.results) watch.registers[sum.slot] = {watch.started, end - 1};
}

void PendingSums::follow(Watch& watch, const Warp& warp, const Instruction& step, LaneMask lanes) {
  Doubt worst;
  const auto read = [&](Reg reg) {
    if (watch.registers[reg.slot].group > std::max(watch.ended, worst.group)) worst = watch.registers[reg.slot];
  };
  for (const Reg source : step.sources) read(source);
  read({step.guard});
  if (step.is_pure()) {
    worst.is_changed |= step.family != Family::MoveOrConversion;
    watch.registers[step.result.slot] = worst;
    return;
  }
  // One product may go on from the sums of another.
  const std::size_t sums = step.family == Family::WarpgroupProduct ? step.results.size() : 0;
  for (std::size_t i = 0; i < step.values.size(); ++i) {
    if (i >= sums || watch.registers[step.values[i].slot].is_changed) read(step.values[i]);
  }
  watch.registers[step.result.slot] = {};
  for (const Reg result : step.results) watch.registers[result.slot] = {};
  const Program& program = warp.launch.program;
  if (worst.group == 0 || stays_in_the_thread(program, step)) return;

  Finding finding{.kind = Kind::Race,
                  .message = "the sums of a wgmma are used while it may still be running",
                  .advice =
                      "Commit the product, and run wgmma.wait_group first. Its number is how many of the latest groups "
                      "may go on running."};
  locate_with_caller(program, program.code[worst.product], "the product starts here", finding);
  locate_with_caller(program, step, describe_thread(warp, first_lane(lanes)) + " uses its sums", finding);
  log_.add(finding);
  is_looking_ = false;
  watch.ended = watch.started;
}

}  // namespace pmpp::emulator
