#include "runner/stand_in/graph.h"

#include <algorithm>
#include <mutex>
#include <set>

namespace pmpp::stand_in {
namespace {

constexpr const char* LAUNCH = "cudaGraphLaunch";

template <class Which>
typename Which::Result make(const Which& call) {
  const Answer answer = send(LAUNCH, call);
  return answer.error == cudaSuccess ? std::get<typename Which::Result>(answer.result) : typename Which::Result();
}

struct NodeMemory {
  Address address = 0;
  bool is_freed = false;
};

std::recursive_mutex memories_mutex;
auto& memories = *new std::map<Address, std::weak_ptr<NodeMemory>>;

void give_back(const NodeMemory* memory) {
  const std::unique_ptr<const NodeMemory> own(memory);
  const std::scoped_lock lock(memories_mutex);
  memories.erase(own->address);
  if (own->is_freed) ask("cudaGraphDestroy", call::Free{.address = own->address});
}

std::shared_ptr<NodeMemory> memory_at(Address address) {
  const std::scoped_lock lock(memories_mutex);
  std::shared_ptr<NodeMemory> memory = memories[address].lock();
  if (!memory) memories[address] = memory = {new NodeMemory{address}, give_back};
  return memory;
}

}  // namespace

Graph::Graph(const Graph& other) {
  std::map<const Node*, Node*> copies;
  for (const Node& node : other.nodes) (copies[&node] = &nodes.emplace_back(node))->origin = &node;
  for (Node& node : nodes) {
    for (Node*& dependency : node.dependencies) dependency = copies.at(dependency);
  }
}

bool Graph::has(const Node* node) const {
  return std::any_of(nodes.rbegin(), nodes.rend(), [&](const Node& own) { return &own == node; });
}

std::vector<const Node*> Graph::in_order() const {
  std::vector<const Node*> order;
  std::map<const Node*, std::size_t> awaited;
  std::multimap<const Node*, const Node*> followers;
  for (const Node& node : nodes) {
    awaited[&node] = node.dependencies.size();
    if (node.dependencies.empty()) order.push_back(&node);
    for (const Node* dependency : node.dependencies) followers.emplace(dependency, &node);
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (auto [follower, end] = followers.equal_range(order[next]); follower != end; ++follower) {
      if (--awaited[follower->second] == 0) order.push_back(follower->second);
    }
  }
  return order;
}

// NOLINTNEXTLINE(bugprone-exception-escape): a broken channel ends the program wherever it is met.
Instance::~Instance() {
  for (const StreamId stream : branches_) ask(LAUNCH, call::DestroyStream{.stream = stream});
  for (const auto& [node, event] : events_) ask(LAUNCH, call::DestroyEvent{.event = event});
}

StreamId Instance::branch(std::size_t number) {
  if (number == branches_.size())
    branches_.push_back(make(call::CreateStream{.flags = cudaStreamNonBlocking, .is_branch = true}));
  return branches_[number];
}

EventId Instance::event_after(const Node* node) {
  if (!events_.contains(node)) events_[node] = make(call::CreateEvent{.flags = cudaEventDisableTiming});
  return events_[node];
}

cudaError_t Instance::launch(StreamId stream) {
  const auto record = [&](const Node* node, StreamId in) {
    return ask(LAUNCH, call::RecordEvent{.event = event_after(node), .stream = in}).error;
  };
  const auto wait = [&](StreamId in, const Node* node) {
    ask(LAUNCH, call::StreamWaitsEvent{.stream = in, .event = event_after(node)});
  };
  // Launches of one instance take turns, whatever their streams.
  if (events_.contains(nullptr)) wait(stream, nullptr);
  cudaError_t error = record(nullptr, stream);
  if (error != cudaSuccess) return error;

  // A node goes on in the stream of a dependency that nothing has followed yet, or else starts a branch.
  std::map<const Node*, StreamId> streams;
  std::set<const Node*> ends;
  std::size_t branches = 0;
  for (const Node* node : graph_.in_order()) {
    const auto followed =
        std::ranges::find_if(node->dependencies, [&](const Node* one) { return ends.erase(one) > 0; });
    const bool goes_on = followed != node->dependencies.end();
    const StreamId own = goes_on ? streams[*followed] : streams.empty() ? stream : branch(branches++);
    if (!goes_on && own != stream) wait(own, nullptr);
    for (const Node* dependency : node->dependencies) {
      if (streams[dependency] != own) wait(own, dependency);
    }
    for (const Work& work : node->work) error = std::max(error, queue(work, own));
    record(node, streams[node] = own);
    ends.insert(node);
  }
  for (const Node* end : ends) {
    if (streams[end] != stream) wait(stream, end);
  }
  record(nullptr, stream);
  return error;
}

Node allocating_node(Address address) { return {.type = cudaGraphNodeTypeMemAlloc, .memory = memory_at(address)}; }

Node freeing_node(Address address) {
  const std::shared_ptr<NodeMemory> memory = memory_at(address);
  memory->is_freed = true;
  return {.type = cudaGraphNodeTypeMemFree, .memory = memory};
}

bool free_as_a_nodes(Address address) {
  const std::scoped_lock lock(memories_mutex);
  if (!memories.contains(address)) return false;
  memory_at(address)->is_freed = true;
  return true;
}

}  // namespace pmpp::stand_in
