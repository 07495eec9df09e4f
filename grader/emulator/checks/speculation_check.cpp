#include "emulator/checks/speculation_check.h"

#include "emulator/checks/deferred_reads.h"

namespace pmpp::emulator {
namespace {

void compare_with_write(const AccessContext& context, const Access& write, SpeculativeRead& read) {
  const MemoryForm& form = *write.form;
  const AccessRecord now = record_of(context, write);
  const AccessFacts earlier = facts_of(read.record, {.size = read.size, .reads = true});
  AccessFacts later = facts_of(now, form);
  for (const int writer : EachLane(write.lanes)) {
    const u32 begin = write.offsets[writer];
    const LaneMask overlapping =
        read.undecided & lanes_where([&](int lane) {
          return read.offsets[lane] < begin + form.size && begin < read.offsets[lane] + read.size;
        });
    later.keeps_value = !has_lane(write.changed, writer);
    for (const int reader : EachLane(overlapping)) {
      const Rule rule = rule_for(earlier, later, {.order = context.order.order(read.record, reader, now.warp, writer)});
      if (!is_race(rule)) continue;
      read.hold(reader, {{read.record, reader, false},
                         {now, writer, true},
                         read.region,
                         std::max(begin, read.offsets[reader]),
                         rule});
    }
  }
}

/// Whether a barrier has ordered a read of shared memory before all that can still touch it.
bool is_past(const AccessContext& context, const SpeculativeRead& read) {
  return read.region->space == Space::Shared && read.record.time < context.order.last_barrier();
}

void count_as_access(const AccessContext& context, const SpeculativeRead& read) {
  for (const auto& [lane, race] : read.races) {
    if (has_lane(read.used, lane)) context.on_race(race);
  }
  if (is_past(context, read)) return;
  Shadow& shadow = context.history.shadow(*read.region);
  defer_read(context.history, shadow, *read.region, context.timeline) = {
      .record = read.record, .lanes = read.used, .stride = read.stride, .size = read.size, .warps = 1};
  if (!read.stride.holds) shadow.deferred_offsets.push_back(read.offsets);
}

}  // namespace

void SpeculationCheck::on_block_begin(const Block& block) {
  warps_.erase(warps_.lower_bound(key_of(block.seat, 0)), warps_.lower_bound(key_of(block.seat + 1, 0)));
}

void SpeculationCheck::on_load(const AccessContext& context, const Access& access) {
  const Warp& warp = access.warp;
  MemoryForm form = *access.form;
  form.size = form.element_size;
  for (u8 element = 0; element * form.size < access.form->size; ++element) {
    if (has_lane(form.unread, element)) continue;
    Access part = access;
    part.form = &form;
    part.stride.first += element * form.size;
    for (u32& offset : part.offsets) offset += element * form.size;
    if (!has_lane(form.speculative, element)) {
      check_access(context, part);
      continue;
    }
    SpeculativeRead& read = warps_[key_of(warp.block.seat, warp.index)].reads.emplace_back(
        SpeculativeRead{.record = record_of(context, part),
                        .routine = warp.launch.chains[warp.chain].routine,
                        .element = element,
                        .size = form.size,
                        .region = part.region,
                        .stride = part.stride,
                        .offsets = part.offsets,
                        .undecided = part.lanes});
    const std::function<void(const Race&)> hold = [&](const Race& race) { read.hold(race.later.lane, race); };
    check_read({context.timeline, context.order, context.history, context.ordered_lists, hold}, part);
  }
}

void SpeculationCheck::on_write(const AccessContext& context, const Access& access) {
  for (auto& [key, warp] : warps_) {
    for (SpeculativeRead& read : warp.reads) {
      if (read.region == access.region && !is_past(context, read)) compare_with_write(context, access, read);
    }
  }
}

void SpeculationCheck::on_run(const AccessContext& shared, const AccessContext& global, const Warp& warp, u32 first,
                              u32 end, LaneMask lanes) {
  const auto found = warps_.find(key_of(warp.block.seat, warp.index));
  if (found == warps_.end()) return;
  SpeculativeReads& state = found->second;
  uses_.follow(state, warp, first, end, lanes);
  for (const SpeculativeRead& read : state.reads) {
    if (read.used != 0) count_as_access(read.region->space == Space::Shared ? shared : global, read);
  }
  state.drop_decided();
  if (state.reads.empty()) warps_.erase(found);
}

}  // namespace pmpp::emulator
