/// @file
/// Remembers who has touched each part of a region, until everyone is ordered after them.
#pragma once

#include <memory>

#include "emulator/checks/block_order.h"
#include "emulator/machine/observer.h"

namespace pmpp::emulator {

/// A list of earlier accesses, newest first: nothing, one lane's access, or the number of a link in a longer list.
using Entry = u32;

enum Column : u8 { PLAIN_READS, STRONG_READS, PLAIN_WRITES, STRONG_WRITES, COLUMNS };

/// A warp's read that nothing could race with when it happened. It enters the cells only if a write follows.
struct DeferredRead {
  Stamp stamp;
  LaneMask lanes = 0;
  u32 size = 0;
  Stride stride;  ///< if it does not hold, the offsets are in Shadow::deferred_offsets
};

/// A copy or fill by the runtime.
struct RangeAccess {
  u32 operation = 0;
  u64 begin = 0;
  u64 end = 0;
  bool writes = false;
};

/// The history of one region: for each cell, a list in each column.
class Shadow {
 public:
  /// Makes the cells no larger than an access of this size. They start as large as the first.
  void fit(u64 region_size, u32 access_size);
  u32 cell_bits() const { return cell_bits_; }
  /// Null until something is written to that column.
  Entry* column(Column which) const { return columns_[which].get<Entry>(); }
  Entry* make_column(Column which);
  /// Notes a strong access, and sets `strong_mixed` if those of another size have been among the same bytes.
  void note_strong(const Lanes<u32>& offsets, u32 size);

  u32 generation = 0;
  u32 epoch = 0;
  bool written = false;       ///< in this epoch
  u32 last_writer = 0;        ///< the operation that last did
  bool strong_mixed = false;  ///< whether strong accesses can race here, having other sizes or a block's scope
  std::vector<DeferredRead> deferred;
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
  std::array<Bytes, COLUMNS> columns_;
};

/// The histories of all of global memory, or of one block's shared memory. Entries are numbered in order, so
/// forgetting them all takes no more than noting where the live ones start.
class History {
 public:
  Shadow& shadow(const Region& region);
  void drop(const Region& region);
  void forget();
  /// Whether it has grown enough to be worth forgetting at a convenient time, or so much that it must be now.
  bool is_large() const { return stamps_.size() + links_.size() > MAX_STAMPS / 8; }
  bool is_full() const { return stamps_.size() >= MAX_STAMPS; }

  /// The entry for lane 0 of this stamp. Add the lane to it.
  Entry add(const Stamp& stamp);

  bool is_live(Entry list) const { return is_link(list) ? (list & ~LINK) >= first_link_ : list >> 5 >= first_stamp_; }
  /// No entry below this one is live.
  Entry oldest_live() const { return first_stamp_ << 5; }
  static bool is_link(Entry list) { return (list & LINK) != 0; }
  Entry newest(Entry list) const { return is_link(list) ? link(list).access : list; }
  Entry rest(Entry list) const { return is_link(list) ? link(list).rest : 0; }
  const Stamp& stamp(Entry access) const { return stamps_[(access >> 5) - first_stamp_]; }
  static int lane(Entry access) { return static_cast<int>(access & 31); }

  /// A list with `access` in front of `list`. If memory is short, older accesses are dropped instead.
  Entry prepend(Entry access, Entry list);

 private:
  static constexpr Entry LINK = 1U << 31;
  static constexpr std::size_t MAX_STAMPS = 1 << 22;
  static constexpr std::size_t MAX_LINKS = 1 << 23;

  struct Link {
    Entry access;
    Entry rest;
  };
  const Link& link(Entry list) const { return links_[(list & ~LINK) - first_link_]; }

  std::vector<std::unique_ptr<Shadow>> shadows_;
  std::vector<Stamp> stamps_;
  std::vector<Link> links_;
  std::array<u32, 256> recent_{};  ///< stamps by a hash, so that a loop reuses one
  u32 first_stamp_ = 1;
  u32 first_link_ = 0;
  u32 epoch_ = 0;
  u32 generation_ = 0;  ///< goes up when the numbers start again
};

}  // namespace pmpp::emulator
