#include "emulator/machine/blocks.h"

#include <string_view>

#include "emulator/machine/calls.h"
#include "emulator/machine/shared_layout.h"

namespace pmpp::emulator {
namespace {

/// Special lists these by kind, and each kind by axis.
u32 cluster_value(const Launch& launch, u32 block, Special special) {
  const Dim3& cluster = launch.cluster;
  const auto in_clusters = [&](const Dim3& blocks) {
    return Dim3{blocks.x / cluster.x, blocks.y / cluster.y, blocks.z / cluster.z};
  };
  const Dim3 place = place_in_cluster(launch, block);
  if (special == Special::ClusterRank) return (place.z * cluster.y + place.y) * cluster.x + place.x;
  const int number = static_cast<int>(special) - static_cast<int>(Special::ClusteridX);
  const Dim3 kind =
      std::array{in_clusters(launch.grid.place(block)), in_clusters(launch.grid), place, cluster}.at(number / 3);
  return std::array{kind.x, kind.y, kind.z}.at(number % 3);
}

u64 special_value(const Warp& warp, Special special, int lane) {
  const Launch& launch = warp.launch;
  const u32 below = LANE_BIT[lane] - 1;
  switch (special) {
    case Special::TidX: return launch.block.place(warp.thread(lane)).x;
    case Special::TidY: return launch.block.place(warp.thread(lane)).y;
    case Special::TidZ: return launch.block.place(warp.thread(lane)).z;
    case Special::NtidX: return launch.block.x;
    case Special::NtidY: return launch.block.y;
    case Special::NtidZ: return launch.block.z;
    case Special::CtaidX: return launch.grid.place(warp.block.index).x;
    case Special::CtaidY: return launch.grid.place(warp.block.index).y;
    case Special::CtaidZ: return launch.grid.place(warp.block.index).z;
    case Special::NctaidX: return launch.grid.x;
    case Special::NctaidY: return launch.grid.y;
    case Special::NctaidZ: return launch.grid.z;
    case Special::ClusterBlocks: return launch.cluster.count();
    case Special::HasClusters: return launch.cluster.count() > 1 ? 1 : 0;
    case Special::Lane: return lane;
    case Special::WarpId: return warp.index;
    case Special::Multiprocessor: return warp.block.seat % launch.machine.gpu.multiprocessors;
    case Special::MaskEq: return LANE_BIT[lane];
    case Special::MaskLe: return below | LANE_BIT[lane];
    case Special::MaskLt: return below;
    case Special::MaskGe: return ~below;
    case Special::MaskGt: return ~(below | LANE_BIT[lane]);
    case Special::DynamicShared: return launch.dynamic_shared;
    case Special::TotalShared: return launch.dynamic_shared + launch.program.static_shared;
    case Special::WorkspaceHigh: return launch.workspace >> 32;
    case Special::WorkspaceLow: return launch.workspace;
    case Special::Parameters: return launch.parameters->base;
    default: return cluster_value(launch, warp.block.index, special);
  }
}

PMPP_VECTORISED void broadcast(Warp& warp, Reg reg, u64 value) {
  if (reg.wide) {
    std::fill_n(warp.lanes<u64>(reg), WARP_SIZE, value);
  } else {
    std::fill_n(warp.lanes<u32>(reg), WARP_SIZE, static_cast<u32>(value));
  }
}

void add_warp(Launch& launch, Block& block) {
  const Program& program = launch.program;
  block.warps.push_back({.launch = launch, .block = block, .index = static_cast<u32>(block.warps.size())});
  Warp& warp = block.warps.back();
  warp.registers.resize(program.slots);
  warp.validity.resize(program.slots);
  warp.habits = std::vector<std::optional<Habit>>(program.habits);
  warp.stack.space = Space::Local;
  warp.stack.base = LOCAL_WINDOW + STACK_BASE;
  if (const u64 bytes = stack_bytes(launch); bytes > 0) warp.stack.resize(bytes * WARP_SIZE, true, Bytes::Use::Sparse);
  for (const auto& [reg, value] : program.constants) broadcast(warp, reg, value);
  for (const auto& [reg, special] : program.specials) {
    for (int lane = 0; lane < WARP_SIZE; ++lane) warp.set(reg, lane, special_value(warp, special, lane));
  }
  for (const u32 step : program.preparations) program.code[step].run(warp, program.code[step], ALL_LANES);
}

void start_warp(Warp& warp) {
  const Launch& launch = warp.launch;
  const u64 threads = std::min<u64>(launch.block.count() - warp.thread(0), WARP_SIZE);
  warp.live = ALL_LANES >> (WARP_SIZE - threads);
  warp.paths.clear();
  warp.paths.push_back({.next = launch.program.routines[0].entry, .lanes = warp.live});
  std::memcpy(warp.validity.data(), launch.first_validity.data(), warp.validity.size() * sizeof(Validity));
  warp.runs = warp.executed = 0;
  if (warp.stack.size > 0) open_frame(warp, warp.live, launch.chains[0]);
  warp.spinning = false;
  warp.has_speculated = false;
  if (launch.program.signals) warp.async = {};
}

u64 mix(u64 hash, const void* bytes, std::size_t size) {
  return hash * 0x9e3779b97f4a7c15 + std::hash<std::string_view>()({static_cast<const char*>(bytes), size});
}

}  // namespace

bool differs_between_blocks(Special special) {
  return special >= Special::CtaidX && special <= Special::ClusterRank &&
         (special < Special::NctaidX || special > Special::NctaidZ);
}

std::unique_ptr<Block> make_seat(Launch& launch, u32 seat) {
  auto block = std::make_unique<Block>();
  block->seat = seat;
  for (const SharedArray& array : launch.program.shared_arrays) {
    Region& region = block->shared.emplace_back();
    region.space = Space::Shared;
    region.id = static_cast<u32>(block->shared.size() - 1);
    region.base = SHARED_WINDOW + array.address;
    region.block = block.get();
    region.name = array.name;
    region.kind = array.dynamic ? Region::Kind::Allocation : Region::Kind::Variable;
    region.resize(array.dynamic ? launch.dynamic_shared : array.size, true);
  }
  for (u64 thread = 0; thread < launch.block.count(); thread += WARP_SIZE) add_warp(launch, *block);
  return block;
}

void start_block(Block& block, u32 index) {
  block.index = index;
  block.barriers_in_use = 0;
  block.has_exited = false;
  block.mbarriers.clear();
  for (auto* list : {&block.hearing_runs, &block.hearing_late_runs, &block.hearing_global_accesses,
                     &block.hearing_other_accesses, &block.hearing_habits})
    list->clear();
  for (Region& region : block.shared)
    region.set_states(0, region.size, region.name == GROUP_SCRATCH ? DEFINED : UNWRITTEN);
  for (const auto& [reg, special] : block.warps.front().launch.program.specials) {
    if (!differs_between_blocks(special)) continue;
    const u64 value = special_value(block.warps.front(), special, 0);
    for (Warp& warp : block.warps) broadcast(warp, reg, value);
  }
  for (Warp& warp : block.warps) {
    warp.arrived = {};
    start_warp(warp);
  }
  for (Observer* observer : block.warps.front().launch.machine.observers) {
    observer->on_block_begin(block);
    const Hearing hearing = observer->hears(block);
    if (hearing.runs) block.hearing_runs.push_back(observer);
    if (hearing.runs || hearing.late_runs) block.hearing_late_runs.push_back(observer);
    if (hearing.global_accesses) block.hearing_global_accesses.push_back(observer);
    if (hearing.other_accesses) block.hearing_other_accesses.push_back(observer);
    if (hearing.habits) block.hearing_habits.push_back(observer);
  }
}

u64 fingerprint(const Block& block) {
  u64 hash = 0;
  for (const Warp& warp : block.warps) {
    if (warp.live == 0) continue;
    hash = mix(hash, warp.registers.data(), warp.registers.size() * sizeof(Slot));
    hash = mix(hash, warp.stack.data.get(), warp.stack.size);
    for (const Path& path : warp.paths) {
      const std::array fields = {path.next, path.lanes, path.chain, static_cast<u32>(path.state)};
      hash = mix(hash, fields.data(), sizeof fields);
    }
  }
  return hash;
}

}  // namespace pmpp::emulator
