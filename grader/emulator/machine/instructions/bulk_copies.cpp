// `cp.async.bulk`: TMA moves a run of bytes, or a box of a tensor, on one thread's order.
#include <fmt/format.h>

#include "emulator/machine/instructions/access.h"
#include "emulator/machine/instructions/async_copy.h"
#include "emulator/machine/instructions/bulk_transfer.h"
#include "emulator/machine/instructions/waiting.h"
#include "emulator/machine/shared_layout.h"
#include "emulator/machine/undefined.h"

namespace pmpp::emulator {
namespace {

enum BulkSource : u8 { NEAR, FAR, BARRIER, SIZE };
/// Bits of Instruction::mode. Its values are the corner of a box, and then the blocks of a multicast.
enum BulkMode : u8 { OF_A_TENSOR = 1, MULTICAST = 2, STORES = 4, BETWEEN_BLOCKS = 8 };
constexpr u32 BOX_ALIGNMENT = 128;

Signal stores_of(const Warp& warp, int lane, u32 groups) {
  return {Signal::Kind::Stores, &warp.block, warp.thread(lane), groups};
}

void require_aligned(const BulkTransfer& transfer, u64 value, u32 alignment, const char* what) {
  if (value % alignment == 0) return;
  transfer.refuse(Fault::Kind::MisalignedAsync,
                  fmt::format("gives a bulk copy {} that is no multiple of {} bytes", what, alignment));
}

TensorLayout layout_at(const BulkTransfer& transfer, Address address, std::size_t rank) {
  const auto [region, offset] = look_up(transfer.warp, transfer.lane, address, sizeof(TensorMap));
  TensorLayout layout{.mark = 0};
  if (region != nullptr && region->space != Space::Local && region->space != Space::Shared)
    std::memcpy(&layout, region->data.get() + offset, sizeof layout);
  if (!layout.is_sound()) transfer.refuse(Fault::Kind::BadTensorMap, "gives TMA a pointer that is to no tensor map");
  if (layout.rank != rank) {
    transfer.refuse(Fault::Kind::BadTensorMap,
                    fmt::format("gives TMA {} coordinates for a tensor map of rank {}", rank, layout.rank));
  }
  // A map in global memory is one of the things that the launch depends on.
  if (region->kind != Region::Kind::Argument && address % CHUNK_BYTES == 0) {
    BulkTransfer{transfer.warp, transfer.lane, transfer.instruction, {{0, address, CHUNK_BYTES}}}.announce_far_side(
        *region, false);
  }
  return layout;
}

/// Fills in the pieces, and gives the address from which those of the far side are reckoned.
Address plan_box(BulkTransfer& transfer, u32 near, Address map) {
  const Instruction& instruction = transfer.instruction;
  std::vector<s64> corner(instruction.values.size() - ((instruction.mode & MULTICAST) != 0 ? 1 : 0));
  for (std::size_t axis = 0; axis < corner.size(); ++axis)
    corner[axis] = static_cast<s32>(transfer.warp.get(instruction.values[axis], transfer.lane));
  const TensorLayout layout = layout_at(transfer, map, corner.size());
  transfer.element_size = static_cast<u8>(layout.strides[0]);
  transfer.swizzle = static_cast<u8>(layout.swizzle);
  require_aligned(transfer, near, BOX_ALIGNMENT, "a shared address");
  require_aligned(transfer, corner[0] * layout.strides[0], CHUNK_BYTES, "an innermost coordinate");
  if ((instruction.mode & STORES) != 0 && std::ranges::min(corner) < 0)
    transfer.refuse(Fault::Kind::StrayAsync, "has TMA store a box at a coordinate below zero");
  transfer.shared_array(near, layout.box_bytes());
  transfer.pieces = pieces_of_box(layout, corner, near);
  return layout.address;
}

Address plan_run(BulkTransfer& transfer, u32 near, Address far) {
  const u64 bytes = transfer.warp.get(transfer.instruction.sources[SIZE], transfer.lane);
  require_aligned(transfer, near | far, CHUNK_BYTES, "an address");
  require_aligned(transfer, bytes, CHUNK_BYTES, "a size");
  transfer.shared_array(near, bytes);
  for (u32 byte = 0; byte < bytes; byte += CHUNK_BYTES)
    transfer.pieces.push_back({near + byte, far + byte, CHUNK_BYTES});
  return far;
}

void load_from_own_block(BulkTransfer& transfer, Region& array, u32 from, u32 barrier) {
  const Region& source = transfer.shared_array(from, transfer.pieces.size() * CHUNK_BYTES);
  BulkTransfer reading = transfer;
  for (std::size_t i = 0; i < reading.pieces.size(); ++i) {
    reading.pieces[i].shared = static_cast<u32>(reading.pieces[i].far);
    transfer.pieces[i].far = SHARED_WINDOW + reading.pieces[i].shared % (1 << RANK_SHIFT);
  }
  reading.announce_reading(source, transfer.phase_of(*array.block, barrier));
  transfer.load(array, source, barrier);
}

void load_from_global(const BulkTransfer& transfer, Region& array, Region& from, u32 barrier) {
  transfer.announce_far_side(from, false);
  const std::vector<Block*>& cluster = transfer.warp.block.cluster;
  if ((transfer.instruction.mode & MULTICAST) == 0) return transfer.load(array, from, barrier);
  const auto blocks = static_cast<u32>(transfer.warp.get(transfer.instruction.values.back(), transfer.lane));
  for (const int rank : EachLane(blocks)) {
    if (rank >= std::max<s64>(std::ssize(cluster), 1))
      transfer.refuse(Fault::Kind::StrayAsync,
                      fmt::format("multicasts to block {} of its cluster, which has none", rank));
    transfer.load(cluster.empty() ? array : cluster[rank]->shared[array.id], from, barrier);
  }
}

void copy_in_bulk(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for (const std::span<const Reg> regs :
       {std::span<const Reg>(instruction.sources), std::span<const Reg>(instruction.values)}) {
    for (const Reg reg : regs) {
      if (const LaneMask undefined = warp.undefined(reg) & lanes; undefined != 0)
        report_undefined(warp, instruction, reg, undefined, Fault::Kind::UndefinedAddress);
    }
  }
  for (const int lane : EachLane(lanes)) {
    const auto given = [&](BulkSource source) { return warp.get(instruction.sources[source], lane); };
    const auto near = static_cast<u32>(given(NEAR));
    const auto barrier = static_cast<u32>(given(BARRIER));
    BulkTransfer transfer{warp, lane, instruction};
    const Address far = ((instruction.mode & OF_A_TENSOR) != 0 ? plan_box : plan_run)(transfer, near, given(FAR));
    Region& array = transfer.shared_array(near, 0);
    warp.launch.machine.executed += transfer.pieces.size() / WARP_SIZE;
    if ((instruction.mode & BETWEEN_BLOCKS) != 0) {
      load_from_own_block(transfer, array, static_cast<u32>(far), barrier);
    } else if ((instruction.mode & STORES) != 0) {
      transfer.announce_reading(array, stores_of(warp, lane, warp.async.store_groups[lane] + 1));
      transfer.store(array, transfer.allocation(far));
    } else {
      load_from_global(transfer, array, transfer.allocation(far), barrier);
    }
  }
}

void commit_stores(Warp& warp, const Instruction&, LaneMask lanes) {
  for (const int lane : EachLane(lanes)) ++warp.async.store_groups[lane];
}

void wait_for_stores(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for (const int lane : EachLane(lanes)) {
    const u32 groups = warp.async.store_groups[lane];
    if (groups > instruction.mode) acquire(warp, LANE_BIT[lane], stores_of(warp, lane, groups - instruction.mode));
  }
}

const std::vector<ptx::Operand>& bracketed(const Decoder& d, std::size_t operand, std::size_t count) {
  if (d.operand(operand).kind != ptx::Operand::Kind::Address || d.operand(operand).items.size() != count)
    d.refuse("expected an address");
  return d.operand(operand).items;
}

void decode_bulk_transfer(Decoder& d) {
  const bool of_a_tensor = d.take("tensor");
  const std::size_t rank = of_a_tensor ? d.require_one_of({"1d", "2d", "3d", "4d", "5d"}) + 1 : 0;
  d.take("tile");
  d.take("L2::cache_hint");
  const bool stores = take_space(d) == Space::Global;
  const bool is_from_shared = take_space(d) == Space::Shared;
  const bool multicasts = d.take("multicast::cluster");
  d.require_one_of({stores ? "bulk_group" : "mbarrier::complete_tx::bytes"});
  if ((stores && (multicasts || !is_from_shared)) || (!stores && is_from_shared && (of_a_tensor || multicasts)))
    d.refuse();

  const std::vector<ptx::Operand>& far = bracketed(d, stores ? 0 : 1, of_a_tensor ? 2 : 1);
  std::size_t next = 2;
  std::array<Reg, 4> sources = {d.source(bracketed(d, stores ? 1 : 0, 1)[0], Type::U32), d.source(far[0], Type::U64)};
  if (!of_a_tensor) sources[SIZE] = d.source(next++, Type::U32);
  if (!stores) sources[BARRIER] = d.source(bracketed(d, next++, 1)[0], Type::U32);
  if (of_a_tensor && far[1].items.size() != rank) d.refuse();
  std::vector<Reg> values;
  values.reserve(rank + 1);
  for (std::size_t axis = 0; axis < rank; ++axis) values.push_back(d.source(far[1].items[axis], Type::S32));
  if (multicasts) values.push_back(d.source(next, Type::U16));

  Instruction& step = d.emit(copy_in_bulk);
  step.sources = sources;
  step.values = values;
  step.memory = {
      .space = stores ? Space::Global : Space::Shared, .size = CHUNK_BYTES, .element_size = 4, .writes = true};
  step.mode = (of_a_tensor ? OF_A_TENSOR : 0) | (multicasts ? MULTICAST : 0) |
              (stores           ? STORES
               : is_from_shared ? BETWEEN_BLOCKS
                                : 0);
}

}  // namespace

void decode_bulk_copy(Decoder& d) {
  // Only there do shared addresses leave room for a rank.
  if (!d.builder().image().gpu().is_hopper()) d.refuse();
  d.builder().program().signals = d.builder().program().works_asynchronously = true;
  if (d.take("commit_group")) {
    d.emit(commit_stores);
  } else if (d.take("wait_group")) {
    d.take("read");
    d.emit(wait_for_stores).mode = static_cast<u16>(d.operand(0).value);
  } else if (d.take("prefetch")) {
    while (!d.take_prefixed("").empty()) {
    }
  } else {
    decode_bulk_transfer(d);
  }
}

}  // namespace pmpp::emulator
