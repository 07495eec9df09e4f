/// @file
/// Sets of input elements, as a graph in which each node is the union of two earlier ones.
#pragma once

#include <vector>

#include "base/numbers.h"

namespace pmpp::inspect {

/// 0 is the empty set. The next are the single elements, one array after another.
using Node = u32;

class FlowGraph {
 public:
  /// Gives the node of the array's first element. All arrays are added before anything is joined.
  Node add_array(u64 elements) {
    const Node first = first_union_;
    first_union_ += static_cast<Node>(elements);
    return first;
  }

  /// `adds` says whether the two values are summed.
  Node join(Node a, Node b, bool adds) {
    if (a == b || a == 0 || b == 0) return a != 0 ? a : b;
    unions_.push_back({a, b});
    adds_.push_back(adds);
    return static_cast<Node>(size() - 1);
  }

  /// These elements have decided a branch or an address, or left the device, so they may bear on any result.
  void let_steer(Node node) {
    if (node >= steers_.size()) steers_.resize(2 * size());
    steers_[node] = true;
  }

  std::size_t size() const { return first_union_ + unions_.size(); }

  struct Slice {
    /// By the element's node: how many ways lead from it, up to 255.
    std::vector<u8> ways;
    /// Whether the value is a sum of terms that have one or two elements each, so that the ways count terms.
    bool is_a_sum = true;
  };
  Slice slice(Node node) const;
  /// By the element's node.
  std::vector<bool> steering() const;

 private:
  Node first_union_ = 1;
  std::vector<std::pair<Node, Node>> unions_;
  std::vector<bool> adds_;
  std::vector<bool> steers_;
};

}  // namespace pmpp::inspect
