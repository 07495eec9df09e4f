#include "tests/emulator/support/vector_clocks.h"

#include <numeric>

namespace pmpp::test {

void VectorClocks::join(Clock& clock, const Clock& other) {
  for (std::size_t i = 0; i < other.size(); ++i) clock[i] = std::max(clock[i], other[i]);
}

std::size_t VectorClocks::id_of(const emulator::Warp& warp, int lane) {
  return warp.block.index * warp.launch.block.count() + warp.thread(lane);
}

void VectorClocks::on_launch_begin(const emulator::Launch& launch) {
  const Clock zero(launch.grid.count() * launch.block.count());
  threads_.assign(zero.size(), {zero, zero, zero});
  for (std::size_t id = 0; id < threads_.size(); ++id) threads_[id].now[id] = 1;
}

void VectorClocks::meet(const std::vector<std::size_t>& threads) {
  Clock joint(threads_.size());
  for (const std::size_t id : threads) join(joint, threads_[id].now);
  for (const std::size_t id : threads) {
    threads_[id].now = joint;
    ++threads_[id].now[id];
  }
}

void VectorClocks::on_block_sync(const emulator::Block& block) {
  std::vector<std::size_t> threads(block.warps.front().launch.block.count());
  std::iota(threads.begin(), threads.end(), id_of(block.warps.front(), 0));
  meet(threads);
}

void VectorClocks::on_warp_sync(const emulator::Warp& warp, emulator::LaneMask lanes) {
  std::vector<std::size_t> threads;
  for (const int lane : emulator::EachLane(lanes)) threads.push_back(id_of(warp, lane));
  meet(threads);
}

void VectorClocks::on_fence(const emulator::Warp& warp, emulator::LaneMask lanes, emulator::Scope) {
  for (const int lane : emulator::EachLane(lanes)) {
    Thread& thread = threads_[id_of(warp, lane)];
    join(thread.now, thread.seen);
    thread.at_fence = thread.now;
    ++thread.now[id_of(warp, lane)];
  }
}

void VectorClocks::on_access(const emulator::Access& access) {
  const emulator::MemoryForm& form = *access.form;
  const int line = access.instruction.site.line;
  // Each block has shared memory of its own, even where one takes over the seat of another.
  const std::uint64_t block_offset =
      access.region->space == ptx::Space::Shared ? std::uint64_t{access.warp.block.index} << 32 : 0;
  const emulator::Region* region = access.region->space == ptx::Space::Shared ? nullptr : access.region;
  for (const int lane : emulator::EachLane(access.lanes)) {
    const std::size_t id = id_of(access.warp, lane);
    Thread& thread = threads_[id];
    const std::uint64_t offset = block_offset + access.offsets[lane];
    for (std::uint64_t byte = offset; byte < offset + form.size; ++byte) {
      for (const Past& past : bytes_[{region, byte}]) {
        const bool conflicts = (past.form.writes || form.writes) && !(past.form.strong && form.strong);
        if (!conflicts || thread.now[past.thread] >= past.time) continue;
        races_.emplace(past.line, line);
        if (first_racing_line_ == 0) first_racing_line_ = line;
      }
      bytes_[{region, byte}].push_back({id, thread.now[id], line, form});
    }
    if (!form.strong) continue;
    Clock& flag = flags_.try_emplace(access.region->base + offset, threads_.size()).first->second;
    if (form.reads && form.result_used) join(form.acquires ? thread.now : thread.seen, flag);
    if (form.writes) join(flag, form.releases ? thread.now : thread.at_fence);
    ++thread.now[id];
  }
}

}  // namespace pmpp::test
