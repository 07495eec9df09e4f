// Clusters: their barrier, and the addresses of one another's shared memory.
#include "emulator/machine/instructions/clusters.h"

#include "emulator/machine/instructions/access.h"
#include "emulator/machine/instructions/waiting.h"
#include "emulator/machine/shared_layout.h"

namespace pmpp::emulator {
namespace {

/// Calls `visit(lanes, signal)` for each set of lanes whose new count, of arrivals or of waits, is the same.
template <class Visit>
void count_in(const Warp& warp, LaneMask lanes, Lanes<u32>& counts, const Visit& visit) {
  for (const int lane : EachLane(lanes)) ++counts[lane];
  const Block* first_block = warp.block.cluster.empty() ? &warp.block : warp.block.cluster.front();
  while (lanes != 0) {
    const u32 count = counts[first_lane(lanes)];
    const LaneMask alike = lanes & lanes_where([&](int lane) { return counts[lane] == count; });
    visit(alike, Signal{Signal::Kind::Cluster, first_block, 0, count});
    lanes &= ~alike;
  }
}

void arrive_in_cluster(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  count_in(warp, lanes, warp.async.cluster_arrivals,
           [&](LaneMask alike, const Signal& signal) { release(warp, alike, signal, instruction.mode != 0); });
}

/// A thread that has exited is not waited for.
u32 fewest_arrivals(const Block& block) {
  u32 fewest = UINT32_MAX;
  for (const Warp& warp : block.warps) {
    for (const int lane : EachLane(warp.live)) fewest = std::min(fewest, warp.async.cluster_arrivals[lane]);
  }
  return fewest;
}

void wait_for_cluster(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  u32 ended = fewest_arrivals(warp.block);
  for (const Block* peer : warp.block.cluster) ended = std::min(ended, fewest_arrivals(*peer));
  const LaneMask held = lanes & lanes_where([&](int lane) { return warp.async.cluster_waits[lane] >= ended; });
  count_in(warp, lanes & ~held, warp.async.cluster_waits,
           [&](LaneMask alike, const Signal& signal) { acquire(warp, alike, signal); });
  // An exit may have ended the phase, and blocks that have given up waiting must look again.
  if (held != lanes) ++warp.launch.machine.version;
  hold_up(warp, instruction, lanes, held);
}

constexpr u64 RANK_MASK = u64{0xf} << RANK_SHIFT;

void decode_mapa(Decoder& d) {
  // A rank that no cluster has gives an address that is in no block's memory.
  constexpr auto MAP = [](u64 address, u32 rank, u32 own) {
    return (address & ~RANK_MASK) | (rank == own ? 0 : u64{std::min(rank, 14U) + 1} << RANK_SHIFT);
  };
  take_space(d);
  const Type type = d.take_type();
  d.assign(Type::U64, d.apply(scalar_op<MAP, u64, u64, u32, u32>(), {d.source(1, Type::U64), d.source(2, Type::U32),
                                                                     d.builder().special(Special::ClusterRank)}));
  if (ptx::is_float(type)) d.refuse();
}

void decode_getctarank(Decoder& d) {
  constexpr auto RANK = [](u64 address, u32 own) {
    return (address & RANK_MASK) != 0 ? static_cast<u32>((address & RANK_MASK) >> RANK_SHIFT) - 1 : own;
  };
  take_space(d);
  d.take_type();
  d.assign(Type::U32, d.apply(scalar_op<RANK, u32, u64, u32>(),
                              {d.source(1, Type::U64), d.builder().special(Special::ClusterRank)}));
}

/// Launches on a stream never overlap here, so there is nothing to wait for or to let in.
void decode_griddepcontrol(Decoder& d) { d.require_one_of({"launch_dependents", "wait"}); }

constexpr Opcode OPCODES[] = {
    {"mapa", decode_mapa}, {"getctarank", decode_getctarank}, {"griddepcontrol", decode_griddepcontrol}};

}  // namespace

std::span<const Opcode> cluster_opcodes() { return OPCODES; }

void decode_cluster_barrier(Decoder& d) {
  d.take("aligned");
  const bool is_relaxed = d.take_one_of({"relaxed", "release", "acquire"}) == 0;
  d.builder().program().signals = true;
  if (d.require_one_of({"arrive", "wait"}) == 0) {
    d.emit(arrive_in_cluster).mode = is_relaxed ? 1 : 0;
  } else {
    emit_wait(d, wait_for_cluster);
  }
}

Reg is_in_own_shared(Decoder& d, Reg address) {
  constexpr auto IS_OWN = [](u64 at) { return space_of(at) == Space::Shared && (at & RANK_MASK) == 0; };
  return d.apply(scalar_op<IS_OWN, bool, u64>(), {address});
}

}  // namespace pmpp::emulator
