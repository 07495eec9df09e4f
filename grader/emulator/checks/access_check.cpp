#include "emulator/checks/access_check.h"

#include <numeric>
#include <span>

#include "emulator/checks/deferred_reads.h"

namespace pmpp::emulator {
namespace {

// How far down a list to search.
constexpr int DEPTH_FOR_WARNINGS = 2;
constexpr int DEPTH_FOR_STRONG_PAIRS = 64;
constexpr int DEPTH_FOR_ANY_ORDERED = 1024;
constexpr int WHOLE_LIST = INT32_MAX;

/// An atomic whose result is used has seen every write before it.
bool sees_earlier_writes(const MemoryForm& form) { return form.reads && form.writes && form.result_used; }

/// Works through the cells of one access, a lane at a time.
class AccessCheck {
 public:
  AccessCheck(const AccessContext& context, const Access& access, Shadow& shadow, const AccessRecord& now)
      : context_(context),
        history_(context.history),
        access_(access),
        form_(*access.form),
        shadow_(shadow),
        now_(now),
        own_entry_(history_.add(now)),
        own_kind_(kind_of(form_)),
        lists_must_be_whole_(own_kind_ == WEAK_WRITE || own_kind_ == STRONG_READ || form_.is_volatile ||
                             sees_earlier_writes(form_)) {
    shadow.fit(access.region->size, form_.size);
    shadow.make_lists(own_kind_);
    for (const AccessKind kind : ACCESS_KINDS) lists_[kind] = shadow.lists(kind);
  }

  void check() {
    const u32 bits = shadow_.cell_bits();
    for (const int lane : EachLane(access_.lanes)) {
      const u32 first = access_.offsets[lane] >> bits;
      for (u32 cell = first; cell < first + (form_.size >> bits); ++cell) check_cell(lane, cell);
    }
  }

  void check_and_remember(LaneMask lanes) {
    const u32 bits = shadow_.cell_bits();
    const LaneMask unchanged = form_.writes ? access_.lanes & ~access_.changed : 0;
    if (unchanged == 0 && lanes == ALL_LANES && remember_fresh_row()) return;
    for (const int lane : EachLane(lanes)) {
      const u32 first = access_.offsets[lane] >> bits;
      for (u32 cell = first; cell < first + (form_.size >> bits); ++cell) {
        if (has_any(WEAK_READ, cell) || has_any(STRONG_READ, cell) || has_any(WEAK_WRITE, cell) ||
            has_any(STRONG_WRITE, cell) || has_lane(unchanged, lane)) {
          check_cell(lane, cell);
          remember();
        } else {
          lists_[own_kind_][cell] = own_entry_ + lane;
        }
      }
    }
  }

 private:
  /// Enters an access to 32 cells in a row at once, if none of them has a history.
  bool remember_fresh_row() {
    const Stride& stride = access_.stride;
    const u32 cell_size = 1U << shadow_.cell_bits();
    if (form_.size != cell_size || !stride.is_row_of(cell_size)) return false;
    const u32 first = stride.first >> shadow_.cell_bits();
    const Entry oldest_live = history_.oldest_live();
    u32 used = 0;
    for (const Entry* lists : lists_) {
      if (lists == nullptr) continue;
      for (const Entry entry : std::span(lists + first, WARP_SIZE)) used |= u32{entry >= oldest_live};
    }
    if (used == 0) std::iota(lists_[own_kind_] + first, lists_[own_kind_] + first + WARP_SIZE, own_entry_);
    return used == 0;
  }

  bool has_any(AccessKind kind, u32 cell) const {
    return lists_[kind] != nullptr && history_.is_live(lists_[kind][cell]);
  }

  const MemoryForm& form_of(const AccessRecord& record) const {
    return context_.timeline.operation(record.operation).program->code[record.instruction].memory;
  }

  Order order_of(Entry earlier) const {
    const AccessRecord& record = history_.record(earlier);
    if (record.operation == now_.operation)
      return context_.order.order(record, History::lane(earlier), now_.warp, lane_);
    const Timeline& timeline = context_.timeline;
    return timeline.is_alone() || timeline.is_before(record, History::lane(earlier)) ? Order::HappensBefore
                                                                                     : Order::Unordered;
  }

  bool comes_after_any(AccessKind kind) const {
    Entry list = has_any(kind, cell_) ? lists_[kind][cell_] : 0;
    for (int depth = 0; list != 0 && depth < DEPTH_FOR_ANY_ORDERED; list = history_.rest(list), ++depth) {
      if (order_of(history_.newest(list)) != Order::Unordered) return true;
    }
    return false;
  }

  bool is_unchanged_for_this_block(const AccessRecord& store) const {
    return store.operation == now_.operation && store.unchanged_for != UnchangedFor::Nobody &&
           (store.unchanged_for == UnchangedFor::ItsLaunch || store.block == now_.block);
  }

  /// Of the store that this lane is making, which changes nothing. The newest of each list speaks for the rest.
  UnchangedFor unchanged_for() const {
    UnchangedFor widest = UnchangedFor::ItsLaunch;
    for (const AccessKind kind : {WEAK_WRITE, STRONG_WRITE}) {
      if (!has_any(kind, cell_)) continue;
      const Entry newest = history_.newest(lists_[kind][cell_]);
      const AccessRecord& store = history_.record(newest);
      if (store.operation != now_.operation) {
        if (!context_.timeline.is_alone()) return UnchangedFor::Nobody;
      } else if (is_unchanged_for_this_block(store)) {
        widest = std::min(widest, store.unchanged_for);
      } else if (context_.order.is_before_all_threads(store, History::lane(newest))) {
        widest = UnchangedFor::ItsBlock;
      } else {
        return UnchangedFor::Nobody;
      }
    }
    return widest;
  }

  Entry entry_to_remember() {
    if (!form_.writes || has_lane(access_.changed, lane_)) return own_entry_ + lane_;
    AccessRecord record = now_;
    record.unchanged_for = unchanged_for();
    Entry& entry = unchanged_entries_[static_cast<std::size_t>(record.unchanged_for)];
    if (entry == 0) entry = history_.add(record);
    return entry + lane_;
  }

  /// Describes an earlier access and this one to the rules, and reports a race.
  [[gnu::noinline]] Rule judge_pair(AccessKind kind, Entry entry, Order order) {
    const AccessRecord& record = history_.record(entry);
    AccessFacts earlier = facts_of(record, form_of(record));
    // One instruction may both read and write weakly, as `cp.async` does.
    earlier.writes = is_write(kind);
    AccessFacts later = facts_of(now_, form_);
    later.keeps_value = form_.writes && !has_lane(access_.changed, lane_);
    earlier.keeps_value = is_unchanged_for_this_block(record);
    // Each of these walks a list, so it is found only for the pairs that it bears on. A cell's weak writes all stored
    // the value that it has now.
    const Synchronisation between{
        .order = order,
        .after_strong_read = kind == STRONG_WRITE && !form_.strong && comes_after_any(STRONG_READ),
        .after_equal_store =
            kind == WEAK_WRITE && !form_.writes && order == Order::Unordered && comes_after_any(WEAK_WRITE)};
    const Rule rule = rule_for(earlier, later, between);
    if (is_race(rule)) {
      context_.on_race({.earlier = {record, History::lane(entry), earlier.writes},
                        .later = {now_, lane_, form_.writes},
                        .region = access_.region,
                        .offset = u64{cell_} << shadow_.cell_bits(),
                        .rule = rule});
    }
    return rule;
  }

  /// Whether the rest of a list could show nothing worse.
  bool ends_search(AccessKind kind, Rule rule) const {
    return rule == Rule::SameValue || (rule == Rule::DataRace && !(by_instruction_ && kind == WEAK_READ));
  }

  void search(AccessKind kind, int depth) {
    if (depth != 0 && has_any(kind, cell_)) search_list(kind, lists_[kind][cell_], depth);
  }

  void search_list(AccessKind kind, Entry whole, int depth) {
    if (!History::is_link(whole)) {
      if (const Order order = order_of(whole); order != Order::HappensBefore) judge_pair(kind, whole, order);
      return;
    }
    OrderedLists::Item& known = context_.ordered_lists.items[whole % context_.ordered_lists.items.size()];
    if (known.list == whole && known.operation == now_.operation && known.block == now_.block) return;
    bool before_all_threads = depth == WHOLE_LIST;
    for (Entry list = whole; list != 0 && depth > 0; list = history_.rest(list), --depth) {
      const Entry entry = history_.newest(list);
      const AccessRecord& record = history_.record(entry);
      if (record.operation != now_.operation && context_.timeline.is_alone()) break;
      const Order order = order_of(entry);
      if (order != Order::HappensBefore && ends_search(kind, judge_pair(kind, entry, order))) return;
      before_all_threads = before_all_threads && record.operation == now_.operation &&
                           context_.order.is_before_all_threads(record, History::lane(entry));
      if (order != Order::Unordered && kind == STRONG_WRITE && sees_earlier_writes(form_of(record))) break;
    }
    if (before_all_threads) known = {whole, now_.operation, now_.block};
  }

  /// Two strong accesses can be an error only where sizes or scopes differ, and otherwise a warning if volatile.
  int depth_among_strong() const {
    if (shadow_.strong_may_race) return DEPTH_FOR_STRONG_PAIRS;
    return form_.is_volatile ? DEPTH_FOR_WARNINGS : 0;
  }

  void check_cell(int lane, u32 cell) {
    lane_ = lane;
    cell_ = cell;
    keeps_value_ = own_kind_ == WEAK_WRITE && !has_lane(access_.changed, lane);
    const int weak_depth = keeps_value_ ? DEPTH_FOR_WARNINGS : WHOLE_LIST;
    const int strong_depth = form_.strong ? depth_among_strong() : weak_depth;
    search(WEAK_WRITE, weak_depth);
    search(STRONG_WRITE, strong_depth);
    if (!form_.writes) return;
    search(WEAK_READ, weak_depth);
    search(STRONG_READ, strong_depth);
  }

  /// Whether whatever races with an earlier access of this kind also races with this one.
  bool supersedes(Entry earlier) const {
    if (by_instruction_ && own_kind_ == WEAK_READ && history_.record(earlier).instruction != now_.instruction)
      return false;
    return order_of(earlier) == Order::HappensBefore && (own_kind_ != STRONG_WRITE || sees_earlier_writes(form_) ||
                                                         !sees_earlier_writes(form_of(history_.record(earlier))));
  }

  void remember() {
    Entry& list = lists_[own_kind_][cell_];
    const Entry own = entry_to_remember();
    // A weak write of a new value comes after all of the cell's history, or has been reported.
    if (own_kind_ == WEAK_WRITE && !keeps_value_) {
      for (Entry* lists : lists_) {
        if (lists != nullptr) lists[cell_] = 0;
      }
    }
    if (!history_.is_live(list) || replaces_whole_list(history_, list, now_.operation, context_.timeline)) {
      list = own;
      return;
    }
    const Entry newest = history_.newest(list);
    if (newest == own) return;
    if (supersedes(newest)) {
      list = history_.prepend(own, history_.rest(list));
    } else if (lists_must_be_whole_ || history_.record(newest).unchanged_for > history_.record(own).unchanged_for ||
               !history_.stands_for(list, now_, context_.order.last_barrier(), access_.warp.launch.program)) {
      list = history_.prepend(own, list);
    }
  }

  const AccessContext& context_;
  History& history_;
  const Access& access_;
  const MemoryForm& form_;
  Shadow& shadow_;
  const AccessRecord now_;
  const Entry own_entry_;
  std::array<Entry, 3> unchanged_entries_{own_entry_};  ///< by UnchangedFor, made when they are needed
  const AccessKind own_kind_;
  const bool lists_must_be_whole_;  ///< no two entries can stand for this access
  /// One load's race may turn out to be harmless, so it must not hide another's.
  const bool by_instruction_ = !access_.warp.launch.program.tested_loads.empty();
  std::array<Entry*, ACCESS_KINDS.size()> lists_{};
  int lane_ = 0;
  u32 cell_ = 0;
  bool keeps_value_ = false;  ///< a weak store of the value that was already there
};

[[gnu::noinline]] void check_against_copies(const AccessContext& context, const Access& access, const Shadow& shadow,
                                            const AccessRecord& now) {
  for (const RangeAccess& range : shadow.ranges) {
    const Race::Side copy{{.operation = range.operation}, 0, range.writes};
    if (!races_with_copy(copy, access.form->writes, context.timeline)) continue;
    const LaneMask inside = access.lanes & lanes_where([&](int lane) {
                              return range.first_among(access.offsets[lane], access.form->size).has_value();
                            });
    for (const int lane : EachLane(inside))
      context.on_race({copy, {now, lane, access.form->writes}, access.region, access.offsets[lane]});
  }
}

/// Whether any write that a read could race with has been made.
bool has_rival_writes(const Shadow& shadow, bool alone, const AccessRecord& now) {
  return shadow.written && (!alone || shadow.last_writer == now.operation);
}

/// The lanes of an atomic that can neither race nor add to what is known, as when many blocks count in the same places.
PMPP_VECTORISED LaneMask lanes_among_atomics(const History& history, const Shadow& shadow, const Access& access,
                                             const AccessRecord& now) {
  const MemoryForm& form = *access.form;
  const Entry* const atomics = shadow.lists(STRONG_WRITE);
  const u32 bits = shadow.cell_bits();
  if (kind_of(form) != STRONG_WRITE || form.is_volatile || sees_earlier_writes(form) || shadow.strong_may_race ||
      atomics == nullptr || form.size != 1U << bits)
    return 0;
  LaneMask lanes = access.lanes;
  for (const AccessKind kind : {WEAK_READ, WEAK_WRITE}) {
    if (const Entry* const lists = shadow.lists(kind))
      lanes &= lanes_where([&](int lane) { return !history.is_live(lists[access.offsets[lane] >> bits]); });
  }
  const auto list_of = [&](int lane) { return atomics[access.offsets[lane] >> bits]; };
  return history.settled_lanes(lanes, list_of, now, access.warp.launch.program);
}

void describe(DeferredAccess& deferred, const Access& access, const AccessRecord& now) {
  // Field by field, since a copy of a whole struct would wait for the narrow stores that have just made it.
  deferred.record.operation = now.operation;
  deferred.record.instruction = now.instruction;
  deferred.record.block = now.block;
  deferred.record.warp = now.warp;
  deferred.record.time = now.time;
  deferred.lanes = access.lanes;
  deferred.size = access.form->size;
  deferred.stride = access.stride;
  if (access.region->space != Space::Shared) deferred.block_warps = static_cast<u16>(access.warp.block.warps.size());
}

/// Sets a write aside if its launch has touched the region with nothing but the rows before it.
bool defers_write(const AccessContext& context, const Access& access, const AccessRecord& now) {
  if (access.region->space == Space::Shared || !context.timeline.is_alone() ||
      !access.stride.is_row_of(access.form->size))
    return false;
  Shadow& shadow = context.history.shadow_as_it_is(*access.region);
  if (shadow.last_user != now.operation) {
    describe(context.history.shadow(*access.region).first_writes, access, now);
    shadow.first_writes.warps = 1;
    shadow.first_changes.clear();
    shadow.written = true;
    shadow.last_user = shadow.last_writer = now.operation;
  } else if (!shadow.first_writes.takes_in(access, now)) {
    return false;
  }
  shadow.first_changes.push_back(access.changed);
  return true;
}

[[gnu::noinline]] void check_in_cells(const AccessContext& context, const Access& access) {
  const Region& region = *access.region;
  const MemoryForm& form = *access.form;
  const AccessRecord now = record_of(context, access);
  if (kind_of(form) == WEAK_WRITE && defers_write(context, access, now)) return;
  Shadow& shadow = context.history.shadow(region);
  shadow.last_user = now.operation;
  if (form.writes) {
    const bool alone = has_to_itself(context.timeline, region);
    if (!shadow.deferred.empty()) enter_deferred_reads(context.history, region, context.timeline, !alone);
    shadow.written = true;
    shadow.last_writer = now.operation;
  }
  if (form.strong) {
    shadow.note_strong(access);
    shadow.strong_may_race |= form.scope == Scope::Block && region.space != Space::Shared;
  }
  const LaneMask lanes = access.lanes & ~lanes_among_atomics(context.history, shadow, access, now);
  if (lanes != 0) AccessCheck(context, access, shadow, now).check_and_remember(lanes);
}

}  // namespace

AccessRecord record_of(const AccessContext& context, const Access& access) {
  const Warp& warp = access.warp;
  return {context.timeline.current(),   access.instruction.index, warp.block.index,
          static_cast<u16>(warp.index), UnchangedFor::Nobody,     context.order.now()};
}

void check_read(const AccessContext& context, const Access& access) {
  const AccessRecord now = record_of(context, access);
  Shadow& shadow = context.history.shadow(*access.region);
  shadow.last_user = now.operation;
  const bool alone = has_to_itself(context.timeline, *access.region);
  if (!alone) check_against_copies(context, access, shadow, now);
  if (has_rival_writes(shadow, alone, now)) AccessCheck(context, access, shadow, now).check();
}

void check_access(const AccessContext& context, const Access& access) {
  const Region& region = *access.region;
  const MemoryForm& form = *access.form;
  const AccessRecord now = record_of(context, access);
  Shadow& shadow = context.history.shadow_as_it_is(region);
  const bool alone = has_to_itself(context.timeline, region);
  if (!alone) check_against_copies(context, access, shadow, record_of(context, access));
  if (form.writes || form.strong || has_rival_writes(shadow, alone, now)) return check_in_cells(context, access);

  shadow.last_user = now.operation;
  if (region.space != Space::Shared && !shadow.deferred.empty() && shadow.deferred.back().takes_in(access, now)) return;
  describe(defer_read(context.history, shadow, region, context.timeline), access, now);
  if (!access.stride.holds) shadow.deferred_offsets.push_back(access.offsets);
}

}  // namespace pmpp::emulator
