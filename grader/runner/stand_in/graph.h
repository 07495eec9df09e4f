/// @file
/// A graph is work and the order of it. It is launched as ordinary calls, with a stream for each branch, so a device
/// knows nothing of graphs and checks them as it does the rest.
#pragma once

#include <list>
#include <map>
#include <memory>

#include "runner/stand_in/work.h"

namespace pmpp::stand_in {

struct Node {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  std::vector<Work> work{};
  std::vector<Node*> dependencies{};
  const Node* origin = nullptr;    ///< that it is a copy of
  std::shared_ptr<void> memory{};  ///< that it allocates or frees
  std::vector<void*> argument_pointers{};
};

struct Graph {
  std::list<Node> nodes;

  Graph() = default;
  Graph(const Graph& other);
  Graph& operator=(const Graph&) = delete;

  bool has(const Node* node) const;
  /// Each after its dependencies. It lacks those that lie on a cycle.
  std::vector<const Node*> in_order() const;
};

/// A graph that is ready to launch.
class Instance {
 public:
  explicit Instance(const Graph& graph) : graph_(graph) {}
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  Graph& graph() { return graph_; }
  cudaError_t launch(StreamId stream);

 private:
  /// These are made when they are first needed.
  StreamId branch(std::size_t number);
  EventId event_after(const Node* node);

  Graph graph_;
  std::vector<StreamId> branches_;
  std::map<const Node*, EventId> events_;  ///< with one for no node, which marks the start and the end of a launch
};

/// A new graph, which the program may name from now on.
Graph* new_graph();

// A node's memory keeps its address for every launch, however often it is freed. So it is given back to the device only
// once it has been freed and no node names it any more.

Node allocating_node(Address address);
Node freeing_node(Address address);
/// Whether this is a node's memory, and has now been freed as such.
bool free_as_a_nodes(Address address);

}  // namespace pmpp::stand_in
