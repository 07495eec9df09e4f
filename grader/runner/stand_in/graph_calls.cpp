// The runtime's calls that build, change and launch graphs.
#include <algorithm>
#include <fstream>
#include <mutex>
#include <set>

#include "runner/stand_in/calls.h"
#include "runner/stand_in/graph.h"

namespace pmpp::stand_in {
namespace {

using std::size_t;
/// Null if what it was to be made from is wrong, which has been reported.
using Made = std::optional<Node>;

std::mutex handles_mutex;
auto& handles = *new std::set<const void*>;

template <class T>
T* opened(T* handle) {
  const std::scoped_lock lock(handles_mutex);
  handles.insert(handle);
  return handle;
}

bool is_open(const char* name, const void* handle) {
  std::unique_lock lock(handles_mutex);
  if (handles.contains(handle)) return true;
  lock.unlock();
  refuse(name, cudaErrorInvalidValue, "the graph was never made, or is destroyed");
  return false;
}

template <class T>
cudaError_t destroy(const char* name, T* handle) {
  if (!is_open(name, handle)) return cudaErrorInvalidValue;
  {
    const std::scoped_lock lock(handles_mutex);
    handles.erase(handle);
  }
  delete handle;
  return cudaSuccess;
}

/// A node with the work that an ordinary call would have queued.
Made node_of(cudaGraphNodeType type, const std::function<cudaError_t()>& queue_it) {
  cudaError_t error = cudaSuccess;
  Node node{type, collect([&] { error = queue_it(); })};
  return error == cudaSuccess ? Made(std::move(node)) : std::nullopt;
}

Made node_of(const cudaKernelNodeParams* p) {
  const auto dim = [](dim3 given) { return Dim3{given.x, given.y, given.z}; };
  const call::CheckLaunch shape{
      {}, KernelId{address_of(p->func)}, dim(p->gridDim), dim(p->blockDim), p->sharedMemBytes};
  if (send("a kernel node", shape).error != cudaSuccess) return std::nullopt;
  return node_of(cudaGraphNodeTypeKernel,
                 [&] { return launch(p->func, p->gridDim, p->blockDim, p->kernelParams, p->sharedMemBytes, nullptr); });
}

Made node_of(const cudaMemcpy3DParms* p) {
  return node_of(cudaGraphNodeTypeMemcpy, [&] { return copy_3d("a copy node", *p, on(nullptr)); });
}

Made node_of(void* to, const void* from, size_t bytes, unsigned kind) {
  return node_of(cudaGraphNodeTypeMemcpy, [&] { return cudaMemcpyAsync(to, from, bytes, kind, nullptr); });
}

Made node_of(const cudaMemsetParams* p) {
  const u64 width = p->width * p->elementSize;
  const call::Fill fill{{},
                        {address_of(p->dst), p->height > 1 ? p->pitch : width, width, p->height},
                        p->value,
                        static_cast<u8>(p->elementSize),
                        on(nullptr)};
  return node_of(cudaGraphNodeTypeMemset, [&] { return ask("a fill node", fill).error; });
}

Made node_of(const cudaHostNodeParams* p) {
  return node_of(cudaGraphNodeTypeHost, [&] { return cudaLaunchHostFunc(nullptr, p->fn, p->userData); });
}

Made node_of(const Graph* child) {
  if (!is_open("a child graph's node", child)) return std::nullopt;
  Node whole{cudaGraphNodeTypeGraph};
  for (const Node* node : child->in_order()) whole.work.insert(whole.work.end(), node->work.begin(), node->work.end());
  return whole;
}

cudaError_t add(const char* name, Node** added, Graph* graph, Node* const* dependencies, size_t count, Made node) {
  if (!node) return last_error();
  if (!is_open(name, graph)) return cudaErrorInvalidValue;
  node->dependencies.assign(dependencies, dependencies + count);
  if (!std::ranges::all_of(node->dependencies, [&](const Node* one) { return graph->has(one); }))
    return refuse(name, cudaErrorInvalidValue, "a dependency is no node of this graph");
  return give(added, &graph->nodes.emplace_back(std::move(*node)));
}

cudaError_t change(const char* name, Node* node, Made other) {
  if (!other) return last_error();
  if (node == nullptr || node->type != other->type)
    return refuse(name, cudaErrorInvalidValue, "it has no such node of this kind");
  node->work = std::move(other->work);
  return cudaSuccess;
}

Node* copy_in(Graph& graph, const Node* origin) {
  const auto found = std::ranges::find(graph.nodes, origin, &Node::origin);
  return found != graph.nodes.end() ? &*found : nullptr;
}

cudaError_t change(const char* name, Instance* instance, const Node* origin, Made other) {
  return is_open(name, instance) ? change(name, copy_in(instance->graph(), origin), std::move(other))
                                 : cudaErrorInvalidValue;
}

/// Fills a caller's array as far as it goes, or tells how long it must be.
cudaError_t list(const std::vector<Node*>& all, Node** nodes, size_t* count) {
  if (nodes == nullptr) return give(count, all.size());
  for (size_t i = 0; i < *count; ++i) nodes[i] = i < all.size() ? all[i] : nullptr;
  return give(count, std::min(*count, all.size()));
}

cudaError_t list_nodes(const char* name, Graph* graph, bool only_roots, Node** nodes, size_t* count) {
  if (!is_open(name, graph)) return cudaErrorInvalidValue;
  std::vector<Node*> all;
  for (Node& node : graph->nodes) {
    if (!only_roots || node.dependencies.empty()) all.push_back(&node);
  }
  return list(all, nodes, count);
}

/// For each node, the numbers of its dependencies.
std::vector<std::vector<size_t>> shape_of(const Graph& graph) {
  std::map<const Node*, size_t> numbers;
  for (const Node& node : graph.nodes) numbers.emplace(&node, numbers.size());
  std::vector<std::vector<size_t>> shape;
  for (const Node& node : graph.nodes) {
    std::ranges::transform(node.dependencies, std::back_inserter(shape.emplace_back()),
                           [&](const Node* one) { return numbers[one]; });
  }
  return shape;
}

}  // namespace

Graph* new_graph() { return opened(new Graph); }

extern "C" {

cudaError_t cudaGraphCreate(Graph** graph, unsigned) { return give(graph, new_graph()); }
cudaError_t cudaGraphDestroy(Graph* graph) { return destroy(__func__, graph); }
cudaError_t cudaGraphExecDestroy(Instance* instance) { return destroy(__func__, instance); }
cudaError_t cudaGraphUpload(Instance* instance, cudaStream_t) {
  return is_open(__func__, instance) ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaGraphClone(Graph** copy, const Graph* graph) {
  return is_open(__func__, graph) ? give(copy, opened(new Graph(*graph))) : cudaErrorInvalidValue;
}

cudaError_t cudaGraphNodeFindInClone(Node** node, const Node* origin, Graph* copy) {
  return is_open(__func__, copy) && copy_in(*copy, origin) != nullptr ? give(node, copy_in(*copy, origin))
                                                                      : fail(cudaErrorInvalidValue);
}

cudaError_t cudaGraphInstantiate(Instance** instance, const Graph* graph, unsigned long long) {
  if (!is_open(__func__, graph)) return cudaErrorInvalidValue;
  if (graph->in_order().size() != graph->nodes.size())
    return refuse(__func__, cudaErrorInvalidValue, "its nodes depend on each other in a circle");
  return give(instance, opened(new Instance(*graph)));
}

cudaError_t cudaGraphInstantiateWithFlags(Instance** instance, const Graph* graph, unsigned long long flags) {
  return cudaGraphInstantiate(instance, graph, flags);
}

cudaError_t cudaGraphLaunch(Instance* instance, cudaStream_t stream) {
  return is_open(__func__, instance) ? instance->launch(id_of(stream)) : cudaErrorInvalidValue;
}

cudaError_t cudaGraphExecUpdate(Instance* instance, const Graph* graph, cudaGraphExecUpdateResultInfo* info) {
  if (!is_open(__func__, instance) || !is_open(__func__, graph)) return cudaErrorInvalidValue;
  std::list<Node>& own = instance->graph().nodes;
  *info = {shape_of(*graph) != shape_of(instance->graph()) ? cudaGraphExecUpdateErrorTopologyChanged
           : !std::ranges::equal(own, graph->nodes, {}, &Node::type, &Node::type)
               ? cudaGraphExecUpdateErrorNodeTypeChanged
               : cudaGraphExecUpdateSuccess,
           nullptr, nullptr};
  // This is no mistake: a program tries, and instantiates the graph anew if that fails.
  if (info->result != cudaGraphExecUpdateSuccess) return fail(cudaErrorGraphExecUpdateFailure);
  auto other = graph->nodes.begin();
  for (Node& node : own) {
    node.work = other->work;
    node.memory = other++->memory;
  }
  return cudaSuccess;
}

// Each kind of node is added, changed in a graph and changed in an instance by calls of one form.
#define PMPP_NODE_CALLS(Kind, Parameters)                                                                     \
  cudaError_t cudaGraphAdd##Kind##Node(Node** node, Graph* graph, Node* const* after, size_t count,           \
                                       const Parameters* p) {                                                 \
    return add(__func__, node, graph, after, count, node_of(p));                                              \
  }                                                                                                           \
  cudaError_t cudaGraph##Kind##NodeSetParams(Node* node, const Parameters* p) {                               \
    return change(__func__, node, node_of(p));                                                                \
  }                                                                                                           \
  cudaError_t cudaGraphExec##Kind##NodeSetParams(Instance* instance, const Node* node, const Parameters* p) { \
    return change(__func__, instance, node, node_of(p));                                                      \
  }

PMPP_NODE_CALLS(Kernel, cudaKernelNodeParams)
PMPP_NODE_CALLS(Memcpy, cudaMemcpy3DParms)
PMPP_NODE_CALLS(Memset, cudaMemsetParams)
PMPP_NODE_CALLS(Host, cudaHostNodeParams)
PMPP_NODE_CALLS(ChildGraph, Graph)

cudaError_t cudaGraphAddEmptyNode(Node** node, Graph* graph, Node* const* after, size_t count) {
  return add(__func__, node, graph, after, count, Node());
}

cudaError_t cudaGraphAddMemcpyNode1D(Node** node, Graph* graph, Node* const* after, size_t count, void* to,
                                     const void* from, size_t bytes, unsigned kind) {
  return add(__func__, node, graph, after, count, node_of(to, from, bytes, kind));
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(Node* node, void* to, const void* from, size_t bytes, unsigned kind) {
  return change(__func__, node, node_of(to, from, bytes, kind));
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(Instance* instance, const Node* node, void* to, const void* from,
                                               size_t bytes, unsigned kind) {
  return change(__func__, instance, node, node_of(to, from, bytes, kind));
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(Node** node, Graph* graph, Node* const* after, size_t count,
                                           const void* symbol, const void* from, size_t bytes, size_t offset,
                                           unsigned kind) {
  const auto copy = [&] { return cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, nullptr); };
  return add(__func__, node, graph, after, count, node_of(cudaGraphNodeTypeMemcpy, copy));
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(Node** node, Graph* graph, Node* const* after, size_t count, void* to,
                                             const void* symbol, size_t bytes, size_t offset, unsigned kind) {
  const auto copy = [&] { return cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, kind, nullptr); };
  return add(__func__, node, graph, after, count, node_of(cudaGraphNodeTypeMemcpy, copy));
}

cudaError_t cudaGraphAddEventRecordNode(Node** node, Graph* graph, Node* const* after, size_t count,
                                        cudaEvent_t event) {
  return add(
      __func__, node, graph, after, count,
      Node{cudaGraphNodeTypeEventRecord, {work_of(__func__, call::RecordEvent{.event = id_of(event)}, nullptr)}});
}

cudaError_t cudaGraphAddEventWaitNode(Node** node, Graph* graph, Node* const* after, size_t count, cudaEvent_t event) {
  return add(
      __func__, node, graph, after, count,
      Node{cudaGraphNodeTypeWaitEvent, {work_of(__func__, call::StreamWaitsEvent{.event = id_of(event)}, nullptr)}});
}

cudaError_t cudaGraphAddMemAllocNode(Node** node, Graph* graph, Node* const* after, size_t count,
                                     cudaMemAllocNodeParams* p) {
  const cudaError_t error = allocate(__func__, &p->dptr, p->bytesize, Memory::Device);
  return error != cudaSuccess ? error : add(__func__, node, graph, after, count, allocating_node(address_of(p->dptr)));
}

cudaError_t cudaGraphAddMemFreeNode(Node** node, Graph* graph, Node* const* after, size_t count, void* pointer) {
  return add(__func__, node, graph, after, count, freeing_node(address_of(pointer)));
}

cudaError_t cudaGraphKernelNodeGetParams(Node* node, cudaKernelNodeParams* p) {
  const auto* launch =
      node != nullptr && !node->work.empty() ? std::get_if<call::Launch>(&node->work[0].call) : nullptr;
  if (launch == nullptr) return refuse(__func__, cudaErrorInvalidValue, "the node is no kernel's");
  node->argument_pointers.clear();
  for (const u64 offset : argument_offsets(launch->kernel))
    node->argument_pointers.push_back(&node->work[0].arguments[offset]);
  const auto dim = [](Dim3 own) { return dim3(own.x, own.y, own.z); };
  return give(p, {pointer_to(launch->kernel), dim(launch->grid), dim(launch->block),
                  static_cast<unsigned>(launch->shared_bytes), node->argument_pointers.data(), nullptr});
}

cudaError_t cudaGraphNodeGetType(const Node* node, cudaGraphNodeType* type) {
  return node != nullptr ? give(type, node->type) : fail(cudaErrorInvalidValue);
}
cudaError_t cudaGraphGetNodes(Graph* graph, Node** nodes, size_t* count) {
  return list_nodes(__func__, graph, false, nodes, count);
}
cudaError_t cudaGraphGetRootNodes(Graph* graph, Node** nodes, size_t* count) {
  return list_nodes(__func__, graph, true, nodes, count);
}

cudaError_t cudaGraphDebugDotPrint(const Graph* graph, const char* path, unsigned) {
  if (!is_open(__func__, graph)) return cudaErrorInvalidValue;
  std::ofstream file(path);
  file << "digraph dot {\n";
  for (const Node& node : graph->nodes) {
    file << address_of(&node) << " [label=\"" << (node.work.empty() ? "no work" : node.work[0].name) << "\"];\n";
    for (const Node* before : node.dependencies) file << address_of(before) << " -> " << address_of(&node) << ";\n";
  }
  return file << "}\n" << std::flush ? cudaSuccess : fail(cudaErrorOperatingSystem);
}

cudaError_t pmpp_graph_edges(Graph* graph, Node** from, Node** to, size_t* count) {
  if (!is_open("cudaGraphGetEdges", graph)) return cudaErrorInvalidValue;
  std::vector<Node*> sources;
  std::vector<Node*> targets;
  for (Node& node : graph->nodes) {
    sources.insert(sources.end(), node.dependencies.begin(), node.dependencies.end());
    targets.resize(sources.size(), &node);
  }
  size_t room = *count;
  list(sources, from, &room);
  return list(targets, to, count);
}

cudaError_t pmpp_add_edges(const Graph* graph, Node* const* from, Node* const* to, size_t count) {
  constexpr const char* NAME = "cudaGraphAddDependencies";
  if (!is_open(NAME, graph)) return cudaErrorInvalidValue;
  for (size_t i = 0; i < count; ++i) {
    if (!graph->has(from[i]) || !graph->has(to[i]))
      return refuse(NAME, cudaErrorInvalidValue, "a node is not of this graph");
    to[i]->dependencies.push_back(from[i]);
  }
  return cudaSuccess;
}

}  // extern "C"
}  // namespace pmpp::stand_in
