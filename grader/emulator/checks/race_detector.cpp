#include "emulator/checks/race_detector.h"

#include "emulator/checks/deferred_reads.h"

namespace pmpp::emulator {
namespace {

/// Whether whatever races with the earlier of two copies also races with the later, which is the current operation.
bool supersedes(const RangeAccess& later, const RangeAccess& earlier, const Timeline& timeline) {
  const auto shape = [](const Rows& rows) { return std::tuple(rows.address, rows.pitch, rows.width, rows.height); };
  return shape(later.rows) == shape(earlier.rows) && (later.writes || !earlier.writes) &&
         timeline.is_before({.operation = earlier.operation}, 0);
}

/// Calls `visit(side)` for each kernel's access that is remembered for a cell, until it returns true.
template <class Visit>
bool any_access(const History& history, const Shadow& shadow, u64 cell, bool with_reads, const Visit& visit) {
  for (const AccessKind kind : ACCESS_KINDS) {
    const Entry* cells = shadow.lists(kind);
    if (!(with_reads || is_write(kind)) || cells == nullptr || !history.is_live(cells[cell])) continue;
    for (Entry list = cells[cell]; list != 0; list = history.rest(list)) {
      const Entry entry = history.newest(list);
      if (visit(Race::Side{history.record(entry), History::lane(entry), is_write(kind)})) return true;
    }
  }
  return false;
}

}  // namespace

RaceDetector::RaceDetector(Timeline& timeline, std::function<void(const Race&)> on_race)
    : timeline_(timeline),
      on_new_race_(std::move(on_race)),
      on_race_(std::bind_front(&RaceDetector::on_any_race, this)) {}

void RaceDetector::on_any_race(const Race& race) {
  const AccessRecord& earlier = race.earlier.record;
  const Program* program = timeline_.operation(timeline_.current()).program;
  const bool in_one_launch = earlier.operation == timeline_.current() && program != nullptr;
  // A library's kernel is trusted with its own threads, but not with what other streams do.
  if (in_one_launch && program->is_trusted) return;
  // Nor can the user do anything about a harmless race in the scratch memory of a tile wider than a warp.
  if (is_warning(race.rule) && race.region->name.starts_with("cooperative_groups::")) return;
  if (!reported_.emplace(earlier.operation, earlier.instruction, race.later.record.instruction, race.rule).second)
    return;
  if (in_one_launch && one_value_.may_excuse(race)) return held_.push_back(race);
  on_new_race_(race);
}

void RaceDetector::begin(StreamOperation operation) {
  if (timeline_.host_knows_all() && !keeps_history_) {
    global_.forget();
    ordered_lists_ = {};
    timeline_.forget();
  }
  timeline_.begin(std::move(operation));
  reported_.clear();
}

void RaceDetector::on_range(const Region& region, const Rows& rows, bool writes) {
  if (region.is_input || rows.bytes() == 0) return;
  Shadow& shadow = timeline_.is_alone() ? global_.shadow_as_it_is(region) : global_.shadow(region);
  const Race::Side now{{.operation = timeline_.current()}, 0, writes};
  if (writes && !timeline_.is_alone()) enter_deferred_reads(global_, region, timeline_, true);
  for (u64 row = 0; row < rows.height && !timeline_.is_alone(); ++row) {
    const u64 offset = rows.address + row * rows.pitch;
    for (const RangeAccess& range : shadow.ranges) {
      const Race::Side copy{{.operation = range.operation}, 0, range.writes};
      const std::optional<u64> met = range.first_among(offset, rows.width);
      if (met && races_with_copy(copy, writes, timeline_)) on_race_({copy, now, &region, *met});
    }
    for (u64 cell = offset >> shadow.cell_bits(); cell <= (offset + rows.width - 1) >> shadow.cell_bits(); ++cell) {
      const bool found = any_access(global_, shadow, cell, writes, [&](const Race::Side& earlier) {
        if (!races_with_copy(earlier, writes, timeline_)) return false;
        on_race_({earlier, now, &region, cell << shadow.cell_bits()});
        return true;
      });
      if (found || shadow.cells() == 0) break;
    }
  }
  const RangeAccess own{timeline_.current(), rows, writes};
  std::erase_if(shadow.ranges, [&](const RangeAccess& range) {
    return (timeline_.host_knows(range.operation) && !keeps_history_) || supersedes(own, range, timeline_);
  });
  shadow.ranges.push_back(own);
}

std::optional<RaceDetector::Unfinished> RaceDetector::unfinished_access(const Region& region, u64 offset, u64 bytes,
                                                                        bool writes) {
  if (timeline_.host_knows_all()) return std::nullopt;
  if (writes) enter_deferred_reads(global_, region, timeline_, true);
  const Shadow& shadow = global_.shadow(region);
  for (const RangeAccess& range : shadow.ranges) {
    const std::optional<u64> met = range.first_among(offset, bytes);
    const bool uses_it = timeline_.operation(range.operation).verb == nullptr;
    if (met && uses_it && (range.writes || writes) && !timeline_.host_knows(range.operation))
      return Unfinished{{{.operation = range.operation}, 0, range.writes}, *met};
  }
  std::optional<Unfinished> found;
  const u64 last = (offset + bytes - 1) >> shadow.cell_bits();
  for (u64 cell = offset >> shadow.cell_bits(); cell <= last && cell < shadow.cells(); ++cell) {
    const auto is_weak_and_unfinished = [&](const Race::Side& earlier) {
      if (timeline_.host_knows(earlier.record.operation)) return false;
      const Program& program = *timeline_.operation(earlier.record.operation).program;
      found = {earlier, std::max(offset, cell << shadow.cell_bits()),
               program.code[earlier.record.instruction].memory.strong};
      return !found->is_strong;
    };
    if (any_access(global_, shadow, cell, writes, is_weak_and_unfinished)) break;
  }
  return found;
}

void RaceDetector::on_launch_begin(const Launch& launch) {
  blocks_.clear();
  flags_.clear();
  speculation_.clear();
  nested_orders_.clear();
  one_value_.begin(launch.program);
  const auto is_speculative = [](const Instruction& step) { return step.memory.speculative != 0; };
  follows_runs_ = one_value_.is_active() || std::ranges::any_of(launch.program.code, is_speculative);
}

void RaceDetector::on_launch_end(const Launch&) {
  for (Race& race : std::exchange(held_, {})) {
    if (one_value_.is_harmless(race)) race.rule = Rule::OneValue;
    on_new_race_(race);
  }
}

void RaceDetector::on_nested_call(const Warp& warp, int lane) {
  nested_orders_.push_back(blocks_[warp.block.seat]->order.snapshot(warp.index, LANE_BIT[lane]));
}

void RaceDetector::on_block_begin(const Block& block) {
  while (blocks_.size() <= block.seat) blocks_.push_back(std::make_unique<ResidentBlock>());
  ResidentBlock& resident = *blocks_[block.seat];
  resident.order.begin(block.index, block.warps.size());
  resident.shared.forget();
  if (!resident.flags.empty()) resident.flags = {};
  speculation_.on_block_begin(block);
}

AccessContext RaceDetector::context_of(ResidentBlock& resident, Space space) {
  if (space == Space::Shared) return {timeline_, resident.order, resident.shared, resident.ordered_lists, on_race_};
  return {timeline_, resident.order, global_, ordered_lists_, on_race_};
}

void RaceDetector::on_run(const Warp& warp, u32 first, u32 end, LaneMask lanes) {
  if (one_value_.is_active()) one_value_.on_run(warp, first, end, lanes);
  if (speculation_.is_idle()) return;
  ResidentBlock& resident = *blocks_[warp.block.seat];
  speculation_.on_run(context_of(resident, Space::Shared), context_of(resident, Space::Global), warp, first, end,
                      lanes);
}

void RaceDetector::on_access(const Access& access) {
  const Region& region = *access.region;
  if (region.space == Space::Local || region.is_input || region.kind == Region::Kind::Argument ||
      access.form->space == Space::Const)
    return;
  if (access.ordered_by >= 0) return check_pieces(access);
  ResidentBlock& resident = *blocks_[access.warp.block.seat];
  ResidentBlock& owner = region.block != nullptr ? *blocks_[region.block->seat] : resident;
  const AccessContext context =
      &owner == &resident ? context_of(resident, region.space)
                          : AccessContext{timeline_, resident.order, owner.shared, owner.ordered_lists, on_race_};
  if (context.history.is_full()) {
    has_overflowed_ |= !context.history.make_room();
    context.ordered_lists = {};
  }
  if (one_value_.is_active()) one_value_.on_access(access);
  if ((access.form->unread | access.form->speculative) != 0 && &owner == &resident)
    return speculation_.on_load(context, access);
  check_access(context, access);
  if (access.form->writes && !speculation_.is_idle()) speculation_.on_write(context, access);
  if (access.form->strong && access.warp.launch.program.signals && !access.form->is_mbarrier)
    pass_flags(resident, access);
}

void RaceDetector::check_pieces(const Access& access) {
  Access piece = access;
  piece.ordered_by = -1;
  piece.lanes = LANE_BIT[access.ordered_by];
  for (const int lane : EachLane(access.lanes)) {
    piece.changed = has_lane(access.changed, lane) ? piece.lanes : 0;
    piece.offsets.fill(access.offsets[lane]);
    on_access(piece);
  }
}

void RaceDetector::pass_flags(ResidentBlock& resident, const Access& access) {
  const MemoryForm& form = *access.form;
  const bool leaves_block = form.scope == Scope::Device && access.region->space != Space::Shared;
  ResidentBlock& home = access.region->block != nullptr ? *blocks_[access.region->block->seat] : resident;
  const Clock released = form.releases ? resident.order.snapshot(access.warp.index, access.lanes) : Clock();
  for (const int lane : EachLane(access.lanes)) {
    const u64 address = access.region->base + access.offsets[lane];
    const u32 thread = access.warp.thread(lane);
    for (const Scope scope : {Scope::Block, Scope::Device}) {
      if (scope == Scope::Device && !leaves_block) break;
      Flags& flags = scope == Scope::Block ? home.flags : flags_;
      if (form.reads && (form.result_used || form.acquires) && !flags.empty()) {
        if (const auto flag = flags.find(address); flag != flags.end())
          resident.order.learn(thread, flag->second, form.acquires);
      }
      if (!form.writes || (!form.releases && !resident.order.has_knowledge())) continue;
      const Clock published = form.releases ? released : resident.order.fenced(thread, scope);
      if (!published.empty()) flags[address].join(published);
    }
  }
}

void RaceDetector::on_block_sync(const Block& block) {
  blocks_[block.seat]->order.sync_block();
  // The other blocks of a cluster have no part in it.
  if (block.cluster.empty()) blocks_[block.seat]->shared.forget();
}

void RaceDetector::on_warp_sync(const Warp& warp, LaneMask lanes) {
  blocks_[warp.block.seat]->order.sync_warp(warp.index, lanes, lanes == warp.live);
}

void RaceDetector::on_fence(const Warp& warp, LaneMask lanes, Scope scope) {
  blocks_[warp.block.seat]->order.fence(warp.index, lanes, scope);
}

void RaceDetector::on_arrive(const Warp& warp, LaneMask lanes, u32 key) {
  ResidentBlock& resident = *blocks_[warp.block.seat];
  resident.flags[key].join(resident.order.snapshot(warp.index, lanes));
}

void RaceDetector::on_depart(const Warp& warp, LaneMask lanes, u32 key) {
  ResidentBlock& resident = *blocks_[warp.block.seat];
  for (const int lane : EachLane(lanes)) resident.order.learn(warp.thread(lane), resident.flags[key], true);
}

}  // namespace pmpp::emulator
