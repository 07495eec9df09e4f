// Graphs: captured, built node by node, and updated.
#pragma once

#include "streams.cuh"

namespace graphs {

inline cudaStream_t capturing(cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
  cudaStream_t stream = new_stream();
  cudaStreamBeginCapture(stream, mode);
  return stream;
}

inline cudaGraph_t end(cudaStream_t stream) {
  cudaGraph_t graph = nullptr;
  fails(cudaStreamEndCapture(stream, &graph));
  return graph;
}

inline cudaGraphExec_t instance(cudaGraph_t graph) {
  cudaGraphExec_t made = nullptr;
  see(cudaGraphInstantiate(&made, graph, 0));
  return made;
}

inline cudaGraph_t adding(int* to, std::initializer_list<int> values) {
  cudaStream_t stream = capturing();
  for (const int value : values) add<<<1, 1, 0, stream>>>(to, value);
  return end(stream);
}

inline cudaGraph_t empty() {
  cudaGraph_t graph = nullptr;
  cudaGraphCreate(&graph, 0);
  return graph;
}

inline void see_nodes(cudaGraph_t graph) {
  size_t all = 0, roots = 0;
  cudaGraphGetNodes(graph, nullptr, &all);
  cudaGraphGetRootNodes(graph, nullptr, &roots);
  see(all, roots);
}

inline void see_status(cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  fails(cudaStreamIsCapturing(stream, &status));
  see(status);
}

inline void see_update(cudaGraphExec_t made, cudaGraph_t graph) {
  cudaGraphExecUpdateResultInfo info{};
  fails(cudaGraphExecUpdate(made, graph, &info));
  see(info.result);
}

/// Shows the code of a call that is made during a capture, and what becomes of the capture.
template <class Call>
void during_capture(const Call& call, cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
  streams::Things things;
  cudaStream_t stream = capturing(mode);
  nothing<<<1, 1, 0, stream>>>();
  fails(call(things, stream));
  see_status(stream);
  see(end(stream) != nullptr);
}

struct Adding {
  int* to;
  int value;
  void* arguments[2] = {&to, &value};
  cudaKernelNodeParams node{reinterpret_cast<void*>(add), 1, 1, 0, arguments, nullptr};
};

using streams::Things;

// clang-format off
const Sequence ALL[] = {
    {"capture runs nothing", [] { int* p = on_device(); see_nodes(adding(p, {1, 2})); see_on_device(p); }},
    {"graph launched twice", [] { int* p = on_device(); cudaGraphExec_t g = instance(adding(p, {1, 2}));
       see(cudaGraphLaunch(g, nullptr)); cudaGraphLaunch(g, new_stream()); see_on_device(p); }},
    {"instance outlives its graph", [] { int* p = on_device(); cudaGraph_t g = adding(p, {4}); cudaGraphExec_t made = instance(g);
       see(cudaGraphDestroy(g)); cudaGraphLaunch(made, nullptr); see(cudaGraphExecDestroy(made)); see_on_device(p); }},
    {"captured copy reads at launch", [] { int *d = on_device(), *h = pinned(); cudaStream_t s = capturing(); cudaMemcpyAsync(d, h, 4, memory::UP, s);
       cudaGraphExec_t g = instance(end(s)); *h = 8; cudaGraphLaunch(g, s); see_on_device(d); }},
    {"captured pageable copy", [] { int *d = on_device(), *h = pageable(); cudaStream_t s = capturing(); see(cudaMemcpyAsync(d, h, 4, memory::UP, s));
       cudaGraphExec_t g = instance(end(s)); *h = 8; cudaGraphLaunch(g, s); see_on_device(d); }},
    {"captured host function", [] { int n = 0; cudaStream_t s = capturing(); cudaLaunchHostFunc(s, streams::count, &n); cudaGraphExec_t g = instance(end(s));
       see(n); cudaGraphLaunch(g, s); cudaGraphLaunch(g, s); cudaStreamSynchronize(s); see(n); }},
    {"captured allocation", [] { int *d = on_device(), *t; cudaStream_t s = capturing(); see(cudaMallocAsync(&t, 4, s)); set<<<1, 1, 0, s>>>(t, 6);
       cudaMemcpyAsync(d, t, 4, memory::ACROSS, s); see(cudaFreeAsync(t, s)); cudaGraph_t g = end(s); see_nodes(g); cudaGraphExec_t made = instance(g);
       cudaGraphLaunch(made, s); cudaGraphLaunch(made, s); see_on_device(d); }},
    {"allocation that outlives a launch", [] { int* t; cudaStream_t s = capturing(); cudaMallocAsync(&t, 4, s); set<<<1, 1, 0, s>>>(t, 6);
       cudaGraphExec_t g = instance(end(s)); for (int i = 0; i < 2; ++i) { see(cudaGraphLaunch(g, s)); see_on_device(t); see(cudaFree(t)); } }},
    {"fork and join", [] { int* p = on_device(); cudaStream_t b = new_stream(), a = capturing(); cudaEvent_t e = new_event();
       cudaEventRecord(e, a); cudaStreamWaitEvent(b, e); see_status(b); set<<<1, 1, 0, a>>>(p, 1); set<<<1, 1, 0, b>>>(p + 1, 2);
       cudaEventRecord(e, b); cudaStreamWaitEvent(a, e); add<<<1, 2, 0, a>>>(p, 5); cudaGraph_t g = end(a); see_status(b); see_nodes(g);
       cudaGraphLaunch(instance(g), a); see_on_device(p, 2); }},
    {"fork with no join", [] { during_capture([](Things& t, cudaStream_t s) { cudaEventRecord(t.event, s); cudaStreamWaitEvent(t.apart, t.event);
       nothing<<<1, 1, 0, t.apart>>>(); return cudaGetLastError(); }); }},
    {"capture of the default stream", [] { fails(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal)); }},
    {"end with no capture", [] { end(new_stream()); }},
    {"capture twice", [] { during_capture([](Things&, cudaStream_t s) { return cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal); }); }},
    {"stream wait in a capture", [] { during_capture([](Things&, cudaStream_t s) { return cudaStreamSynchronize(s); }); }},
    {"query in a capture", [] { during_capture([](Things&, cudaStream_t s) { return cudaStreamQuery(s); }); }},
    {"device wait in a capture", [] { during_capture([](Things&, cudaStream_t) { return cudaDeviceSynchronize(); }); }},
    {"other stream's wait in a capture", [] { during_capture([](Things& t, cudaStream_t) { return cudaStreamSynchronize(t.apart); }); }},
    {"other stream's launch in a capture", [] { during_capture([](Things& t, cudaStream_t) { nothing<<<1, 1, 0, t.apart>>>(); return cudaPeekAtLastError(); }); }},
    {"malloc in a capture", [] { during_capture([](Things& t, cudaStream_t) { return cudaMalloc(&t.other, 4); }); }},
    {"free in a capture", [] { during_capture([](Things& t, cudaStream_t) { return cudaFree(t.other); }); }},
    {"malloc in a relaxed capture", [] { during_capture([](Things& t, cudaStream_t) { return cudaMalloc(&t.other, 4); }, cudaStreamCaptureModeRelaxed); }},
    {"plain copy in a capture", [] { during_capture([](Things& t, cudaStream_t) { return cudaMemcpy(t.device, t.host, 4, memory::UP); }); }},
    {"default launch in a capture", [] { during_capture([](Things&, cudaStream_t) { nothing<<<1, 1>>>(); return cudaPeekAtLastError(); }); }},
    {"bad launch in a capture", [] { during_capture([](Things&, cudaStream_t s) { nothing<<<1, 2000, 0, s>>>(); return cudaPeekAtLastError(); }); }},
    {"event wait in a capture", [] { during_capture([](Things& t, cudaStream_t s) { cudaEventRecord(t.event, s); return cudaEventSynchronize(t.event); }); }},
    {"outside event in a capture", [] { during_capture([](Things& t, cudaStream_t s) { cudaEventRecord(t.event, t.apart); return cudaStreamWaitEvent(s, t.event); }); }},
    {"launch in a spoilt capture", [] { during_capture([](Things&, cudaStream_t s) { cudaStreamQuery(s); nothing<<<1, 1, 0, s>>>(); return cudaPeekAtLastError(); }); }},
    {"time of a captured event", [] { cudaEvent_t e = new_event(); cudaStream_t s = capturing(); cudaEventRecord(e, s); nothing<<<1, 1, 0, s>>>();
       cudaGraphLaunch(instance(end(s)), s); cudaStreamSynchronize(s); streams::see_elapsed(e, e); }},
    {"empty graph", [] { see_nodes(empty()); fails(cudaGraphLaunch(instance(empty()), nullptr)); }},
    {"null graph", [] { cudaGraphExec_t g; fails(cudaGraphInstantiate(&g, nullptr, 0)); fails(cudaGraphLaunch(nullptr, nullptr)); fails(cudaGraphDestroy(nullptr)); }},
    {"nodes by hand", [] { cudaGraph_t g = empty(); cudaGraphNode_t a, b, c; int *d = on_device(), *h = pinned(); Adding adds{d, 3};
       const cudaMemsetParams fill{d, 0, 0x10002, 4, 2, 1}; see(cudaGraphAddMemsetNode(&a, g, nullptr, 0, &fill)); see(cudaGraphAddKernelNode(&b, g, &a, 1, &adds.node));
       see(cudaGraphAddMemcpyNode1D(&c, g, &b, 1, h, d, 8, memory::DOWN)); adds.value = 100; cudaGraphLaunch(instance(g), nullptr); cudaDeviceSynchronize(); see(h[0], h[1]);
       for (cudaGraphNode_t node : {a, b, c}) { cudaGraphNodeType type; cudaGraphNodeGetType(node, &type); see(type); } }},
    {"node of any kind", [] { cudaGraph_t g = empty(); cudaGraphNode_t n; Adding adds{on_device(), 3}; cudaGraphNodeParams p{cudaGraphNodeTypeKernel};
       p.kernel.func = adds.node.func; p.kernel.gridDim = p.kernel.blockDim = dim3(1); p.kernel.kernelParams = adds.arguments;
       see(cudaGraphAddNode(&n, g, nullptr, nullptr, 0, &p)); cudaGraphLaunch(instance(g), nullptr); see_on_device(adds.to); }},
    {"bad kernel node", [] { cudaGraphNode_t n; Adding adds{}; adds.node.blockDim = 2000; fails(cudaGraphAddKernelNode(&n, empty(), nullptr, 0, &adds.node)); }},
    {"node of another graph", [] { cudaGraphNode_t a, b; cudaGraphAddEmptyNode(&a, empty(), nullptr, 0); fails(cudaGraphAddEmptyNode(&b, empty(), &a, 1)); }},
    {"child graph and clone", [] { int* p = on_device(); cudaGraph_t g = empty(), copy; cudaGraphNode_t n;
       see(cudaGraphAddChildGraphNode(&n, g, nullptr, 0, adding(p, {1, 2}))); see(cudaGraphClone(&copy, g)); cudaGraphLaunch(instance(copy), nullptr); see_on_device(p); }},
    {"new arguments for an instance", [] { cudaGraph_t g = empty(); cudaGraphNode_t n; Adding adds{on_device(), 1}; cudaGraphAddKernelNode(&n, g, nullptr, 0, &adds.node);
       cudaGraphExec_t made = instance(g); adds.value = 10; see(cudaGraphKernelNodeSetParams(n, &adds.node)); cudaGraphLaunch(made, nullptr); see_on_device(adds.to);
       adds.value = 100; see(cudaGraphExecKernelNodeSetParams(made, n, &adds.node)); cudaGraphLaunch(made, nullptr); see_on_device(adds.to); }},
    {"update", [] { int* p = on_device(); cudaGraphExec_t g = instance(adding(p, {1})); see_update(g, adding(p, {7})); cudaGraphLaunch(g, nullptr); see_on_device(p); }},
    {"update to another shape", [] { int* p = on_device(); cudaGraphExec_t g = instance(adding(p, {1})); see_update(g, adding(p, {7, 7})); cudaGraphLaunch(g, nullptr); see_on_device(p); }},
    {"update to another kind", [] { int* p = on_device(); cudaGraphExec_t g = instance(adding(p, {1})); cudaStream_t s = capturing(); cudaMemsetAsync(p, 0, 4, s); see_update(g, end(s)); }},
};
// clang-format on

}  // namespace graphs
