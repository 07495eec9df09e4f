/// @file
/// A vector clock that is cheap to copy and to join.
#pragma once

#include <memory>

#include "emulator/machine/lanes.h"

namespace pmpp::emulator {

/// An immutable map from keys to times, in which a missing key has time 0. It is a Patricia tree, so clocks that grew
/// from each other share most nodes, and joining them costs only what differs. A chain of ten thousand blocks, each
/// of which learns all that the last one knew, therefore takes linear time.
class Clock {
 public:
  Clock() = default;
  Clock(u64 key, u32 time);

  u32 at(u64 key) const;
  /// Whether the two are one tree. Equal clocks need not be.
  bool is_same_as(const Clock& other) const { return root_ == other.root_; }
  bool empty() const { return !root_; }
  /// Raises each time to the other's, if that is later.
  void join(const Clock& other);

  struct Node;

 private:
  std::shared_ptr<const Node> root_;
};

}  // namespace pmpp::emulator
