/// @file
/// Remembers who has touched each part of a region, until everyone is ordered after them.
#pragma once

#include <memory>
#include <optional>

#include "emulator/checks/deferred_access.h"

namespace pmpp::emulator {

/// A list of earlier accesses, newest first: nothing, one lane's access, or the number of a link in a longer list.
using Entry = u32;

/// Each cell keeps a list for each kind of access, since most accesses can race with only some kinds.
enum AccessKind : u8 { WEAK_READ, STRONG_READ, WEAK_WRITE, STRONG_WRITE };
inline constexpr std::array ACCESS_KINDS = {WEAK_READ, STRONG_READ, WEAK_WRITE, STRONG_WRITE};

constexpr bool is_write(AccessKind kind) { return kind == WEAK_WRITE || kind == STRONG_WRITE; }
constexpr AccessKind kind_of(const MemoryForm& form) {
  return form.writes ? (form.strong ? STRONG_WRITE : WEAK_WRITE) : (form.strong ? STRONG_READ : WEAK_READ);
}

/// A copy or fill by the runtime.
struct RangeAccess {
  u32 operation = 0;
  Rows rows{};  ///< whose address is an offset in the region
  bool writes = false;

  /// The first of these bytes that it touches.
  std::optional<u64> first_among(u64 begin, u64 bytes) const;
};

/// The history of one region: for each cell, a list of each kind.
class Shadow {
 public:
  /// Makes the cells no larger than an access of this size. They start as large as the first.
  void fit(u64 region_size, u32 access_size);
  u64 cells() const { return cells_; }
  u32 cell_bits() const { return cell_bits_; }
  /// Each cell's list of this kind. Null until they are made.
  Entry* lists(AccessKind kind) const { return lists_[kind].get<Entry>(); }
  Entry* make_lists(AccessKind kind);
  /// Notes a strong access, and sets `strong_may_race` if those of another size have been among the same bytes.
  void note_strong(const Access& access);

  u32 generation = 0;
  u32 epoch = 0;
  bool written = false;          ///< in this epoch
  u32 last_writer = 0;           ///< the operation that last did
  bool strong_may_race = false;  ///< whether strong accesses can race here, having other sizes or a block's scope
  std::optional<u32> last_user;  ///< the operation that last touched it at all
  /// Weak writes that were all that their operation did here, and for each of their warps the lanes that changed a
  /// value.
  DeferredAccess first_writes;
  std::vector<LaneMask> first_changes;
  std::vector<DeferredAccess> deferred;  ///< weak reads
  std::vector<Lanes<u32>> deferred_offsets;
  std::vector<RangeAccess> ranges;

 private:
  struct Span {
    u32 begin = UINT32_MAX;
    u32 end = 0;
  };

  /// By the logarithm of the size. A struct may hold a counter beside barriers, which never meet.
  std::array<Span, 5> strong_spans_{};
  u64 cells_ = 0;
  u32 cell_bits_ = 0;
  std::array<Bytes, ACCESS_KINDS.size()> lists_;
};

/// The histories of all of global memory, or of one block's shared memory. Entries are numbered in order, so
/// forgetting them all takes no more than noting where the live ones start.
class History {
 public:
  /// With its first writes entered.
  Shadow& shadow(const Region& region) {
    Shadow& found = shadow_as_it_is(region);
    if (found.first_writes.warps != 0) enter_first_writes(found, region);
    return found;
  }
  Shadow& shadow_as_it_is(const Region& region) {
    Shadow* const known = region.id < shadows_.size() ? shadows_[region.id].get() : nullptr;
    return known != nullptr && known->epoch == epoch_ ? *known : renew(region);
  }
  void drop(const Region& region);
  void forget();
  bool is_full() const { return records_.size() >= most_records_ || links_.size() >= most_links_; }
  /// Drops what no cell refers to any more, and numbers the rest afresh. False if that is still too much to keep, and
  /// all is forgotten.
  bool make_room();

  /// The entry for lane 0 of this record. Add the lane to it.
  Entry add(const AccessRecord& record);

  bool is_live(Entry list) const { return is_link(list) ? (list & ~LINK) >= first_link_ : list >> 5 >= first_record_; }
  /// No entry below this one is live.
  Entry oldest_live() const { return first_record_ << 5; }
  static bool is_link(Entry list) { return (list & LINK) != 0; }
  Entry newest(Entry list) const { return is_link(list) ? link(list).access : list; }
  Entry rest(Entry list) const { return is_link(list) ? link(list).rest : 0; }
  const AccessRecord& record(Entry access) const { return records_[(access >> 5) - first_record_]; }
  static int lane(Entry access) { return static_cast<int>(access & 31); }

  /// Whether a list need not grow by `now`: in a kernel with no flags, whoever is ordered after both of its two newest
  /// accesses is ordered after `now` as well, if those two are far enough apart.
  bool stands_for(Entry list, const AccessRecord& now, u32 last_barrier, const Program& program) const {
    if (!is_link(list) || program.signals) return false;
    const AccessRecord& a = record(newest(list));
    const AccessRecord& b = record(newest(rest(list)));
    if (a.operation != now.operation || b.operation != now.operation) return false;
    // One load's race may turn out to be harmless, so it must not hide another's.
    if (!program.tested_loads.empty() && (a.instruction != now.instruction || b.instruction != now.instruction))
      return false;
    const bool only_a_barrier_orders =
        a.warp != b.warp || (!program.syncs_warps && lane(newest(list)) != lane(newest(rest(list))));
    return a.block != b.block ||
           (a.block == now.block && only_a_barrier_orders && std::min(a.time, b.time) >= last_barrier);
  }

  /// Equal for two lists whose two newest accesses are those of the same warps, and 0 for a shorter list.
  u64 head_of(Entry list) const {
    if (!is_link(list) || !is_live(list)) return 0;
    return u64{link(list).access >> 5} << 32 | newest(link(list).rest) >> 5;
  }
  /// Whether a list with such a head starts with two other blocks of this launch, and so `stands_for` its access.
  bool is_settled(u64 head, const AccessRecord& now, const Program& program) const {
    if (head == 0 || program.signals || !program.tested_loads.empty()) return false;
    const AccessRecord& a = record(static_cast<Entry>(head >> 32) << 5);
    const AccessRecord& b = record(static_cast<Entry>(head) << 5);
    return a.operation == now.operation && b.operation == now.operation && a.block != b.block && a.block != now.block &&
           a.unchanged_for == UnchangedFor::Nobody;
  }
  /// Of these lanes, those whose cell's list is settled. Neighbours nearly always have the same head.
  template <class Cell>
  LaneMask settled_lanes(LaneMask lanes, const Cell& list_of, const AccessRecord& now, const Program& program) const {
    LaneMask settled = 0;
    u64 last = 0;
    bool holds = false;
    for (const int lane : EachLane(lanes)) {
      const u64 head = head_of(list_of(lane));
      if (head != last) holds = is_settled(last = head, now, program);
      settled |= holds ? LANE_BIT[lane] : 0;
    }
    return settled;
  }

  /// A list with `access` in front of `list`.
  Entry prepend(Entry access, Entry list);

 private:
  static constexpr Entry LINK = 1U << 31;
  /// How many of each are let in before room is first made, and how many may be left afterwards.
  static constexpr std::size_t FIRST_RECORDS = 1 << 21;
  static constexpr std::size_t FIRST_LINKS = 1 << 22;
  static constexpr std::size_t MOST_RECORDS = 25'000'000;
  static constexpr std::size_t MOST_LINKS = 64'000'000;

  struct Link {
    Entry access;
    Entry rest;
  };
  const Link& link(Entry list) const { return links_[(list & ~LINK) - first_link_]; }

  Shadow& renew(const Region& region);
  void enter_first_writes(Shadow& shadow, const Region& region);
  template <class Visit>
  void for_each_list(const Visit& visit);

  std::size_t most_records_ = FIRST_RECORDS;
  std::size_t most_links_ = FIRST_LINKS;
  std::vector<std::unique_ptr<Shadow>> shadows_;
  std::vector<AccessRecord> records_;
  std::vector<Link> links_;
  std::array<u32, 256> recent_{};  ///< records by a hash, so that a loop reuses one
  u32 first_record_ = 1;
  u32 first_link_ = 0;
  u32 epoch_ = 0;
  u32 generation_ = 0;  ///< goes up when the numbers start again
};

}  // namespace pmpp::emulator
