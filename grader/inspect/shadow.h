/// @file
/// A note for each piece of memory.
#pragma once

#include <unordered_map>

#include "inspect/inspector.h"

namespace pmpp::inspect {

/// A region's pieces are as long as the shortest write to it has been, and at most four bytes.
template <class Note>
class Shadow {
 public:
  /// A `Note{}` where nothing was written.
  Note at(const Region* region, u64 offset) const {
    const auto found = regions_.find(region);
    return found != regions_.end() ? found->second.at(offset) : Note{};
  }

  /// Calls `visit(offset, bytes, note)` for the pieces of these bytes, in order.
  template <class Visit>
  void for_each(const Region& region, u64 offset, u64 bytes, const Visit& visit) const {
    const auto found = regions_.find(&region);
    if (found == regions_.end()) return visit(offset, bytes, Note{});
    const u64 piece = u64{1} << found->second.shift;
    for (u64 at = offset, end = 0; at < offset + bytes; at = end) {
      end = std::min((at | (piece - 1)) + 1, offset + bytes);
      visit(at, end - at, found->second.at(at));
    }
  }

  void set(const Region& region, u64 offset, u64 bytes, const Note& note) {
    if (bytes == 0) return;
    Pieces& pieces = regions_[&region];
    if (const int shift = std::countr_zero(offset | bytes); shift < pieces.shift) pieces.split(shift);
    const u64 end = (offset + bytes) >> pieces.shift;
    if (pieces.notes.size() < end) pieces.notes.resize(end);
    std::fill(pieces.notes.begin() + (offset >> pieces.shift), pieces.notes.begin() + end, note);
  }

  void forget(const Region* region) { regions_.erase(region); }

 private:
  struct Pieces {
    int shift = 2;
    std::vector<Note> notes;

    Note at(u64 offset) const { return offset >> shift < notes.size() ? notes[offset >> shift] : Note{}; }
    void split(int finer) {
      std::vector<Note> parts(notes.size() << (shift - finer));
      for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = notes[i >> (shift - finer)];
      *this = {finer, std::move(parts)};
    }
  };

  std::unordered_map<const Region*, Pieces> regions_;
};

}  // namespace pmpp::inspect
