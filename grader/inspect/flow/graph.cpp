#include "inspect/flow/graph.h"

#include <algorithm>

namespace pmpp::inspect {

FlowGraph::Slice FlowGraph::slice(Node node) const {
  Slice found{std::vector<u8>(size())};
  found.ways[node] = 1;
  for (; node >= first_union_; --node) {
    if (found.ways[node] == 0) continue;
    const auto [a, b] = unions_[node - first_union_];
    for (const Node part : {a, b})
      found.ways[part] = static_cast<u8>(std::min(found.ways[part] + found.ways[node], 255));
    found.is_a_sum &= adds_[node - first_union_] || std::max(a, b) < first_union_;
  }
  found.ways.resize(first_union_);
  return found;
}

std::vector<bool> FlowGraph::steering() const {
  std::vector<bool> steers = steers_;
  steers.resize(size());
  for (auto node = static_cast<Node>(size() - 1); node >= first_union_; --node) {
    if (steers[node]) steers[unions_[node - first_union_].first] = steers[unions_[node - first_union_].second] = true;
  }
  steers.resize(first_union_);
  return steers;
}

}  // namespace pmpp::inspect
