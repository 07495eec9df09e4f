#include "emulator/checks/async_check.h"

#include "emulator/checks/signal_order.h"

namespace pmpp::emulator {
namespace {

AccessRecord record_of(const ChunkUse& use) {
  return {.instruction = use.instruction, .block = use.block, .warp = use.warp, .time = use.time};
}

ChunkUse use_by(const Warp& warp, const Instruction& instruction, LaneMask lanes, bool writes) {
  return {.instruction = instruction.index,
          .block = warp.block.index,
          .lanes = lanes,
          .warp = static_cast<u16>(warp.index),
          .writes = writes};
}

/// A lane's later use of a chunk stands for its earlier one of the same kind.
void remember_ordinary(std::vector<ChunkUse>& uses, ChunkUse now) {
  const LaneMask lanes = now.lanes;
  for (ChunkUse& use : uses) {
    if (now.writes) use.swizzle = 0;
    if (use.is_async() || use.block != now.block || use.warp != now.warp || use.writes != now.writes) continue;
    if (use.time == now.time && use.instruction == now.instruction) now.lanes |= std::exchange(use.lanes, 0);
    use.lanes &= ~lanes;
  }
  std::erase_if(uses, [](const ChunkUse& use) { return use.lanes == 0; });
  uses.push_back(now);
}

/// A write has been checked against all that came before. A read stands for those that end by the same series.
void remember_async(std::vector<ChunkUse>& uses, const ChunkUse& now) {
  if (now.writes) uses.clear();
  for (ChunkUse& use : uses) {
    if (use.signal != now.signal || use.writes) continue;
    if (use.time < now.time) use = now;
    return;
  }
  uses.push_back(now);
}

}  // namespace

void AsyncCheck::on_launch_begin(const Launch& launch) {
  launch_ = launch.program.works_asynchronously && !launch.program.is_trusted ? &launch : nullptr;
  seats_.clear();
  reported_.clear();
}

void AsyncCheck::on_block_begin(const Block& block) {
  if (launch_ == nullptr) return;
  if (seats_.size() <= block.seat) seats_.resize(block.seat + 1);
  Seat& seat = seats_[block.seat];
  seat.fences.clear();
  seat.arrays.resize(block.shared.size());
  for (const Region& array : block.shared) {
    chunks_of(array).resize(divide_up(array.size, CHUNK_BYTES));
    for (Uses& uses : chunks_of(array)) uses.clear();
  }
}

void AsyncCheck::on_block_end(const Block& block) {
  if (launch_ == nullptr) return;
  const Clock known = races_.order_of(block).known_to_any();
  for (const Region& array : block.shared) {
    for (u32 chunk = 0; chunk < chunks_of(array).size(); ++chunk) {
      for (const ChunkUse& use : chunks_of(array)[chunk]) {
        // A copy to another block ends at a barrier of that block's, which this one can learn of only by its word.
        if (use.is_async() && known.at(use.signal) < use.time)
          report({AsyncHazard::Kind::OutlivesBlock, use, use, array, chunk * CHUNK_BYTES});
      }
    }
  }
}

void AsyncCheck::on_access(const Access& access) {
  if (launch_ == nullptr || access.region->space != Space::Shared || access.form->is_mbarrier) return;
  ChunkUse now = use_by(access.warp, access.instruction, 0, access.form->writes);
  now.time = races_.order_of(access.warp.block).now();
  now.element_size = access.form->element_size;
  for (LaneMask rest = access.lanes; rest != 0; rest &= ~now.lanes) {
    const u32 offset = access.offsets[first_lane(rest)];
    now.lanes = rest & lanes_where([&](int lane) { return (access.offsets[lane] ^ offset) < CHUNK_BYTES; });
    // The compiler may load what the source does not, and then drops the value.
    if (access.form->speculative != 0 || offset >= access.region->size) continue;
    check_ordinary(access, now, offset);
    remember_ordinary(chunks_of(*access.region)[offset / CHUNK_BYTES], now);
  }
}

void AsyncCheck::check_ordinary(const Access& access, const ChunkUse& now, u32 offset) {
  const BlockOrder& order = races_.order_of(access.warp.block);
  for (const ChunkUse& earlier : chunks_of(*access.region)[offset / CHUNK_BYTES]) {
    if (!earlier.is_async() || !(earlier.writes || now.writes)) continue;
    for (const int lane : EachLane(now.lanes)) {
      if (order.knows(access.warp.thread(lane), earlier.signal, earlier.time)) continue;
      ChunkUse later = now;
      later.lanes = LANE_BIT[lane];
      return report({AsyncHazard::Kind::Unfinished, earlier, later, *access.region, access.offsets[lane]});
    }
  }
}

bool AsyncCheck::is_fenced(const AccessRecord& store, int lane, const AsyncAccess& access) const {
  const BlockOrder& order = races_.order_of(access.warp.block);
  const std::vector<ProxyFence>& fences = seats_[access.warp.block.seat].fences;
  for (auto fence = fences.rbegin(); fence != fences.rend() && fence->at.time > store.time; ++fence) {
    if (!BlockOrder::covers(fence->before, store, lane)) continue;
    for (const int fencer : EachLane(fence->lanes)) {
      if (order.order(fence->at, fencer, access.warp.index, access.lane) != Order::Unordered) return true;
    }
  }
  return false;
}

std::optional<AsyncHazard::Kind> AsyncCheck::hazard_of(const ChunkUse& earlier, const AsyncAccess& access) const {
  using enum AsyncHazard::Kind;
  const BlockOrder& order = races_.order_of(access.warp.block);
  if (earlier.is_async()) {
    if (!order.knows(access.warp.thread(access.lane), earlier.signal, earlier.time)) return Unfinished;
    const bool multiplies = access.instruction.family == Family::WarpgroupProduct;
    return multiplies && earlier.swizzle != 0 && earlier.swizzle != access.swizzle ? std::optional(OtherSwizzle)
                                                                                   : std::nullopt;
  }
  const AccessRecord record = record_of(earlier);
  for (const int lane : EachLane(earlier.lanes)) {
    if (order.order(record, lane, access.warp.index, access.lane) == Order::Unordered) return Unordered;
    if (!access.writes && earlier.block == access.warp.block.index && !is_fenced(record, lane, access)) return Unfenced;
  }
  return std::nullopt;
}

void AsyncCheck::on_async_access(const AsyncAccess& access) {
  ChunkUse now = use_by(access.warp, access.instruction, LANE_BIT[access.lane], access.writes);
  now.signal = key_of(access.done);
  now.time = access.done.count;
  now.element_size = access.element_size;
  now.swizzle = access.swizzle;
  std::vector<Uses>& chunks = chunks_of(access.region);
  // Neighbouring chunks mostly have the same past.
  std::array<ChunkUse, 4> judged{};
  std::size_t count = 0;
  for (const u32 offset : access.offsets) {
    Uses& uses = chunks[offset / CHUNK_BYTES];
    for (const ChunkUse& earlier : uses) {
      if (!(earlier.writes || now.writes) || std::ranges::find(judged, earlier) != judged.end()) continue;
      judged[count++ % judged.size()] = earlier;
      if (const auto kind = hazard_of(earlier, access)) report({*kind, earlier, now, access.region, offset});
    }
    remember_async(uses, now);
  }
}

void AsyncCheck::on_proxy_fence(const Warp& warp, LaneMask lanes) {
  if (launch_ == nullptr) return;
  BlockOrder& order = races_.order_of(warp.block);
  const Clock before = order.snapshot(warp.index, lanes);
  // A later fence covers all that an earlier one did.
  constexpr std::ptrdiff_t KEPT = 1 << 14;
  std::vector<ProxyFence>& fences = seats_[warp.block.seat].fences;
  if (std::ssize(fences) == 2 * KEPT) fences.erase(fences.begin(), fences.begin() + KEPT);
  fences.push_back(
      {{.block = warp.block.index, .warp = static_cast<u16>(warp.index), .time = order.now()}, lanes, before});
}

void AsyncCheck::report(const AsyncHazard& hazard) {
  if (reported_.emplace(hazard.kind, hazard.earlier.instruction, hazard.later.instruction).second)
    log_.add(describe_hazard(hazard, *launch_));
}

}  // namespace pmpp::emulator
