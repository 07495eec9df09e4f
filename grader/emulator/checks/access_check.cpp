#include "emulator/checks/access_check.h"

#include <numeric>
#include <span>

namespace pmpp::emulator {
namespace {

using Excuse = Race::Excuse;

constexpr std::size_t MAX_DEFERRED = 1 << 18;
/// How far down a list to look for what can only be a warning, and for strong accesses that do not match.
constexpr int GLANCE = 2;
constexpr int LOOK = 64;
constexpr int WHOLE_LIST = INT32_MAX;

/// In a kernel with no flags, whoever is ordered after both of a list's two newest accesses is ordered after `now`
/// as well, if those two are far enough apart. Such a list need not grow.
bool is_diverse(const History& history, Entry list, const Stamp& now, u32 last_barrier) {
  if (!History::is_link(list)) return false;
  const Stamp& a = history.stamp(history.newest(list));
  const Stamp& b = history.stamp(history.newest(history.rest(list)));
  if (a.operation != now.operation || b.operation != now.operation) return false;
  return a.block != b.block || (a.block == now.block && a.warp != b.warp && std::min(a.time, b.time) >= last_barrier);
}

class AccessCheck {
 public:
  AccessCheck(const AccessContext& context, const Access& access, Shadow& shadow, const Stamp& now)
      : context_(context),
        history_(context.history),
        access_(access),
        form_(*access.form),
        shadow_(shadow),
        now_(now),
        program_(access.warp.launch.program),
        own_entry_(history_.add(now)),
        own_column_(form_.writes ? (form_.strong ? STRONG_WRITES : PLAIN_WRITES)
                                 : (form_.strong ? STRONG_READS : PLAIN_READS)) {
    shadow.fit(access.region->size, form_.size);
    shadow.make_column(own_column_);
    for (int column = 0; column < COLUMNS; ++column) columns_[column] = shadow.column(static_cast<Column>(column));
  }

  void run() {
    const u32 bits = shadow_.cell_bits();
    if (claim_fresh_run()) return;
    for (const int lane : EachLane(access_.lanes)) {
      const u32 first = access_.offsets[lane] >> bits;
      for (u32 cell = first; cell < first + (form_.size >> bits); ++cell) {
        if (is_live(PLAIN_READS, cell) || is_live(STRONG_READS, cell) || is_live(PLAIN_WRITES, cell) ||
            is_live(STRONG_WRITES, cell)) {
          check_cell(lane, cell);
        } else {
          columns_[own_column_][cell] = own_entry_ + lane;
        }
      }
    }
  }

 private:
  /// Enters an access to 32 cells in a row at once, if none of them has a history.
  bool claim_fresh_run() {
    const Stride& stride = access_.stride;
    const u32 cell_size = 1U << shadow_.cell_bits();
    if (!stride.holds || form_.size != cell_size || stride.step != cell_size ||
        stride.half_step != Stride::HALF * cell_size)
      return false;
    const u32 first = stride.first >> shadow_.cell_bits();
    const Entry oldest_live = history_.oldest_live();
    u32 used = 0;
    for (const Entry* column : columns_) {
      if (column == nullptr) continue;
      for (const Entry entry : std::span(column + first, WARP_SIZE)) used |= u32{entry >= oldest_live};
    }
    if (used == 0) std::iota(columns_[own_column_] + first, columns_[own_column_] + first + WARP_SIZE, own_entry_);
    return used == 0;
  }

  bool is_live(Column column, u32 cell) const {
    return columns_[column] != nullptr && history_.is_live(columns_[column][cell]);
  }

  const MemoryForm& form_of(const Stamp& stamp) const {
    return context_.timeline.operation(stamp.operation).program->code[stamp.instruction].memory;
  }

  /// An atomic whose result is used has seen every write before it.
  bool observes(const Stamp& stamp) const { return form_of(stamp).reads && form_of(stamp).result_used; }

  Order order(Entry earlier) const {
    const Stamp& stamp = history_.stamp(earlier);
    if (stamp.operation == now_.operation) return context_.order.order(stamp, History::lane(earlier), now_.warp, lane_);
    return context_.timeline.is_alone() || context_.timeline.is_before(stamp.operation) ? Order::Before : Order::None;
  }

  bool same_warp(const Stamp& stamp) const {
    return stamp.operation == now_.operation && stamp.block == now_.block && stamp.warp == now_.warp;
  }

  bool any_is_before(Column column) const {
    Entry list = is_live(column, cell_) ? columns_[column][cell_] : 0;
    for (int seen = 0; list != 0 && seen < 1024; list = history_.rest(list), ++seen) {
      if (order(history_.newest(list)) != Order::None) return true;
    }
    return false;
  }

  /// Whether two strong accesses are of a kind that never races.
  bool are_compatible(const Stamp& stamp, const MemoryForm& earlier) const {
    const bool same_block = stamp.operation == now_.operation && stamp.block == now_.block;
    const bool in_scope = same_block || (earlier.scope == Scope::Device && form_.scope == Scope::Device);
    return earlier.size == form_.size && in_scope;
  }

  /// Reports an access that is not ordered before this one, unless that is allowed. True if it did.
  [[gnu::noinline]] bool conflict(Column column, Entry entry, Order found) {
    const Stamp& stamp = history_.stamp(entry);
    const MemoryForm& earlier = form_of(stamp);
    const bool volatile_in_warp = same_warp(stamp) && (earlier.is_volatile || form_.is_volatile);
    const bool both_strong = column % 2 == 1 && form_.strong;
    if (both_strong && are_compatible(stamp, earlier) &&
        !(volatile_in_warp && earlier.is_volatile && form_.is_volatile))
      return false;
    // A thread that has read a flag may go on to use it plainly, as in resetting it.
    if (column == STRONG_WRITES && !form_.strong && any_is_before(STRONG_READS) && !volatile_in_warp) return false;

    Excuse excuse = Excuse::None;
    if (found == Order::BeforeIfFenced) excuse = Excuse::ReaderLacksFence;
    if (volatile_in_warp) excuse = Excuse::VolatileInWarp;
    // A cell's plain writes all stored the value that it has now, so any one of them is enough for a reader.
    if (silent_ || (column == PLAIN_WRITES && !form_.writes && found == Order::None && any_is_before(PLAIN_WRITES)))
      excuse = Excuse::SameValue;
    context_.on_race({.earlier = {stamp, History::lane(entry), column >= PLAIN_WRITES},
                      .later = {now_, lane_, form_.writes},
                      .region = access_.region,
                      .offset = u64{cell_} << shadow_.cell_bits(),
                      .excuse = excuse});
    return excuse == Excuse::None || excuse == Excuse::SameValue;
  }

  void check_list(Column column, int most) {
    if (!is_live(column, cell_)) return;
    const Entry whole = columns_[column][cell_];
    if (!History::is_link(whole)) {
      if (const Order found = order(whole); found != Order::Before) conflict(column, whole, found);
      return;
    }
    ClearedLists::Item& cleared = context_.cleared.items[whole % context_.cleared.items.size()];
    if (cleared.list == whole && cleared.operation == now_.operation && cleared.block == now_.block) return;
    bool all_know = most == WHOLE_LIST;
    for (Entry list = whole; list != 0 && most > 0; list = history_.rest(list), --most) {
      const Entry entry = history_.newest(list);
      const Stamp& stamp = history_.stamp(entry);
      if (stamp.operation != now_.operation && context_.timeline.is_alone()) break;
      const Order found = order(entry);
      if (found != Order::Before && conflict(column, entry, found)) return;
      all_know = all_know && stamp.operation == now_.operation && context_.order.all_know(stamp, History::lane(entry));
      if (found != Order::None && column == STRONG_WRITES && observes(stamp)) break;
    }
    if (all_know) cleared = {whole, now_.operation, now_.block};
  }

  void remember() {
    Entry& list = columns_[own_column_][cell_];
    const Entry own = own_entry_ + lane_;
    if (!history_.is_live(list)) {
      list = own;
      return;
    }
    const Entry newest = history_.newest(list);
    if (newest == own) return;
    const bool own_observes = own_column_ == STRONG_WRITES && form_.reads && form_.result_used;
    if (order(newest) == Order::Before &&
        (own_column_ != STRONG_WRITES || own_observes || !observes(history_.stamp(newest)))) {
      list = history_.prepend(own, history_.rest(list));
    } else if (program_.signals || own_observes || own_column_ == PLAIN_WRITES || form_.is_volatile ||
               own_column_ == STRONG_READS || !is_diverse(history_, list, now_, context_.order.last_barrier())) {
      list = history_.prepend(own, list);
    }
  }

  void check_cell(int lane, u32 cell) {
    lane_ = lane;
    cell_ = cell;
    silent_ = own_column_ == PLAIN_WRITES && !has_lane(access_.changed, lane);
    const int plain = silent_ ? GLANCE : WHOLE_LIST;
    const int strong = !form_.strong ? plain : shadow_.strong_mixed ? LOOK : form_.is_volatile ? GLANCE : 0;
    check_list(PLAIN_WRITES, plain);
    if (strong != 0) check_list(STRONG_WRITES, strong);
    if (form_.writes) check_list(PLAIN_READS, plain);
    if (form_.writes && strong != 0) check_list(STRONG_READS, strong);
    if (own_column_ != PLAIN_WRITES || silent_) return remember();
    for (Entry* column : columns_) {
      if (column != nullptr) column[cell] = 0;
    }
    columns_[PLAIN_WRITES][cell] = own_entry_ + lane;
  }

  const AccessContext& context_;
  History& history_;
  const Access& access_;
  const MemoryForm& form_;
  Shadow& shadow_;
  const Stamp now_;
  const Program& program_;
  const Entry own_entry_;
  const Column own_column_;
  std::array<Entry*, COLUMNS> columns_{};
  int lane_ = 0;
  u32 cell_ = 0;
  bool silent_ = false;  ///< a plain store of the value that was already there
};

void check_against_copies(const AccessContext& context, const Access& access, const Shadow& shadow, const Stamp& now) {
  for (const RangeAccess& range : shadow.ranges) {
    if (!(range.writes || access.form->writes) || context.timeline.is_before(range.operation)) continue;
    const LaneMask inside =
        access.lanes & lanes_where([&](int lane) {
          return access.offsets[lane] + access.form->size > range.begin && access.offsets[lane] < range.end;
        });
    if (inside == 0) continue;
    context.on_race({.earlier = {{.operation = range.operation}, 0, range.writes},
                     .later = {now, first_lane(inside), access.form->writes},
                     .region = access.region,
                     .offset = access.offsets[first_lane(inside)]});
  }
}

void enter_read(History& history, Shadow& shadow, const Region& region, const DeferredRead& read,
                const Lanes<u32>* offsets, bool signals) {
  shadow.fit(region.size, read.size);
  Entry* column = shadow.make_column(PLAIN_READS);
  const Entry first_entry = history.add(read.stamp);
  // Shared memory's history starts at the last barrier. For global memory the time of that is no longer known.
  const u32 last_barrier = region.space == Space::Shared ? 0 : UINT32_MAX;
  for (const int lane : EachLane(read.lanes)) {
    Entry* cells = column + ((offsets != nullptr ? (*offsets)[lane] : read.stride.offset(lane)) >> shadow.cell_bits());
    for (Entry& list : std::span(cells, read.size >> shadow.cell_bits())) {
      if (!history.is_live(list)) {
        list = first_entry + lane;
      } else if (history.newest(list) != first_entry + lane &&
                 (signals || !is_diverse(history, list, read.stamp, last_barrier))) {
        list = history.prepend(first_entry + lane, list);
      }
    }
  }
}

}  // namespace

void enter_deferred_reads(History& history, const Region& region, const Timeline& timeline, bool all) {
  Shadow& shadow = history.shadow(region);
  auto first = shadow.deferred.end();
  while (first != shadow.deferred.begin() && (all || std::prev(first)->stamp.operation == timeline.current())) --first;
  const auto irregular =
      std::count_if(first, shadow.deferred.end(), [](const DeferredRead& read) { return !read.stride.holds; });
  const Lanes<u32>* offsets = shadow.deferred_offsets.data() + shadow.deferred_offsets.size() - irregular;
  for (auto read = first; read != shadow.deferred.end(); ++read) {
    enter_read(history, shadow, region, *read, read->stride.holds ? nullptr : offsets++,
               timeline.operation(read->stamp.operation).program->signals);
  }
  shadow.deferred.erase(first, shadow.deferred.end());
  shadow.deferred_offsets.resize(shadow.deferred_offsets.size() - irregular);
}

void check_access(const AccessContext& context, const Access& access) {
  const Region& region = *access.region;
  const MemoryForm& form = *access.form;
  const Warp& warp = access.warp;
  const Stamp now{context.timeline.current(), warp.launch.index_of(access.instruction), warp.block.index, warp.index,
                  context.order.now()};
  Shadow& shadow = context.history.shadow(region);
  const bool alone = region.space == Space::Shared || context.timeline.is_alone();
  if (!alone) check_against_copies(context, access, shadow, now);

  const bool nothing_to_race_with = !shadow.written || (alone && shadow.last_writer != now.operation);
  if (!form.writes && !form.strong && nothing_to_race_with) {
    if (shadow.deferred.size() >= MAX_DEFERRED) {
      enter_deferred_reads(context.history, region, context.timeline, !alone);
      shadow.deferred.clear();
      shadow.deferred_offsets.clear();
    }
    // Field by field, since a copy of a whole struct would wait for the narrow stores that have just made it.
    DeferredRead& read = shadow.deferred.emplace_back();
    read.stamp = now;
    read.lanes = access.lanes;
    read.size = form.size;
    read.stride = access.stride;
    if (!access.stride.holds) shadow.deferred_offsets.push_back(access.offsets);
    return;
  }
  if (form.writes) {
    if (!shadow.deferred.empty()) enter_deferred_reads(context.history, region, context.timeline, !alone);
    shadow.written = true;
    shadow.last_writer = now.operation;
  }
  if (form.strong) {
    shadow.note_strong(access.offsets, form.size);
    shadow.strong_mixed |= form.scope == Scope::Block && region.space != Space::Shared;
  }
  AccessCheck(context, access, shadow, now).run();
}

}  // namespace pmpp::emulator
