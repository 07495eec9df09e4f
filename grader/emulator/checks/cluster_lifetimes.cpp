#include "emulator/checks/cluster_lifetimes.h"

#include <fmt/format.h>

#include "emulator/checks/wording.h"

namespace pmpp::emulator {

void ClusterLifetimes::on_launch_begin(const Launch& launch) {
  launch_ = &launch;
  visits_.clear();
  reported_.clear();
}

ClusterLifetimes::Visit ClusterLifetimes::visit_by(const Warp& warp, int lane, const Instruction& instruction,
                                                   const Region& array) const {
  return {{.instruction = instruction.index,
           .block = warp.block.index,
           .warp = static_cast<u16>(warp.index),
           .time = races_.order_of(warp.block).now()},
          lane,
          warp.async.cluster_arrivals[lane],
          array.name};
}

void ClusterLifetimes::check_presence(const Visit& visit, const Warp& warp, const Region& array) {
  if (array.block->has_exited) return report(visit, false);
  const auto has_waited = [](const Warp& one) { return std::ranges::max(one.async.cluster_waits) > 0; };
  if (!has_waited(warp) && std::ranges::none_of(warp.block.warps, has_waited)) report(visit, true);
}

void ClusterLifetimes::on_access(const Access& access) {
  const Region& array = *access.region;
  if (array.block == nullptr || array.block == &access.warp.block) return;
  for (const int lane : EachLane(access.lanes)) {
    const Visit visit = visit_by(access.warp, lane, access.instruction, array);
    if (lane == first_lane(access.lanes)) check_presence(visit, access.warp, array);
    if (!array.block->has_exited)
      visits_[array.block->seat][{visit.record.block, access.warp.thread(lane), visit.record.instruction}] = visit;
  }
}

void ClusterLifetimes::on_async_access(const AsyncAccess& access) {
  if (access.region.block != &access.warp.block)
    check_presence(visit_by(access.warp, access.lane, access.instruction, access.region), access.warp, access.region);
}

void ClusterLifetimes::on_block_end(const Block& block) {
  if (block.cluster.empty()) return;
  u32 waits = 0;
  for (const Warp& warp : block.warps) waits = std::max(waits, std::ranges::max(warp.async.cluster_waits));
  const Clock known = races_.order_of(block).known_to_any();
  for (const auto& [visitor, visit] : std::exchange(visits_[block.seat], {})) {
    if (waits <= visit.arrivals && !BlockOrder::covers(known, visit.record, visit.lane)) report(visit, false);
  }
}

void ClusterLifetimes::report(const Visit& visit, bool is_too_early) {
  if (!reported_.emplace(visit.record.instruction, is_too_early).second) return;
  const Instruction& instruction = launch_->program.code[visit.record.instruction];
  Finding finding{
      .kind = Kind::Race,
      // Kernels that are much used let a last arrival go to a block that need not be there.
      .severity = is_too_early || instruction.memory.is_mbarrier ? Severity::Warning : Severity::Error,
      .message = is_too_early
                     ? fmt::format("a block uses another's {} before it knows that one has started", visit.array)
                     : fmt::format("a block may exit while another still uses its {}", visit.array),
      .advice = is_too_early
                    ? "Call cluster.sync() before the first use of another block's shared memory."
                    : "Shared memory ends with its block. Call cluster.sync() after the last use of another's."};
  const std::string thread =
      describe_thread(launch_->grid, launch_->block, visit.record.block, visit.record.warp * WARP_SIZE + visit.lane);
  locate_with_caller(launch_->program, instruction, thread + " uses it", finding);
  log_.add(finding);
}

}  // namespace pmpp::emulator
