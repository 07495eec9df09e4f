// The calls whose answers depend on the toolkit's version. This file is not part of the stand-in library: the grader
// compiles it with the user's toolkit, and links it with the programs that need it. `pmpp nvcc` puts it into every
// file.
#include <cuda_runtime_api.h>

#define PMPP_SHARED __attribute__((weak))
// CUDA 13 gave the calls that name edges of a graph one more parameter.
#if CUDART_VERSION >= 13000
#define PMPP_EDGE_DATA(type) type,
#else
#define PMPP_EDGE_DATA(type)
#endif

extern "C" {

cudaError_t pmpp_add_edges(cudaGraph_t, const cudaGraphNode_t*, const cudaGraphNode_t*, size_t);
cudaError_t pmpp_graph_edges(cudaGraph_t, cudaGraphNode_t*, cudaGraphNode_t*, size_t*);
cudaError_t pmpp_capture_info(cudaStream_t, cudaStreamCaptureStatus*, unsigned long long*, cudaGraph_t*,
                              const cudaGraphNode_t**, size_t*);
cudaError_t pmpp_update_capture(cudaStream_t, cudaGraphNode_t*, size_t, unsigned);

PMPP_SHARED cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                                 const cudaGraphNode_t* to,
                                                 PMPP_EDGE_DATA(const cudaGraphEdgeData*) size_t count) {
  return pmpp_add_edges(graph, from, to, count);
}

PMPP_SHARED cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                          PMPP_EDGE_DATA(cudaGraphEdgeData*) size_t* count) {
  return pmpp_graph_edges(graph, from, to, count);
}

PMPP_SHARED cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                                 unsigned long long* id, cudaGraph_t* graph,
                                                 const cudaGraphNode_t** last,
                                                 PMPP_EDGE_DATA(const cudaGraphEdgeData**) size_t* count) {
  return pmpp_capture_info(stream, status, id, graph, last, count);
}

PMPP_SHARED cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t* last,
                                                            PMPP_EDGE_DATA(const cudaGraphEdgeData*) size_t count,
                                                            unsigned flags) {
  return pmpp_update_capture(stream, last, count, flags);
}

#if CUDART_VERSION >= 12020
void pmpp_unsupported(const char*);

PMPP_SHARED cudaError_t cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                         PMPP_EDGE_DATA(const cudaGraphEdgeData*) size_t count,
                                         cudaGraphNodeParams* p) {
  // The struct of each kind begins with the fields of the one that its own call takes.
  switch (p->type) {
    case cudaGraphNodeTypeKernel:
      return cudaGraphAddKernelNode(node, graph, after, count, reinterpret_cast<cudaKernelNodeParams*>(&p->kernel));
    case cudaGraphNodeTypeMemcpy: return cudaGraphAddMemcpyNode(node, graph, after, count, &p->memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return cudaGraphAddMemsetNode(node, graph, after, count, reinterpret_cast<cudaMemsetParams*>(&p->memset));
    case cudaGraphNodeTypeHost:
      return cudaGraphAddHostNode(node, graph, after, count, reinterpret_cast<cudaHostNodeParams*>(&p->host));
    case cudaGraphNodeTypeGraph: return cudaGraphAddChildGraphNode(node, graph, after, count, p->graph.graph);
    case cudaGraphNodeTypeMemAlloc:
      return cudaGraphAddMemAllocNode(node, graph, after, count, reinterpret_cast<cudaMemAllocNodeParams*>(&p->alloc));
    case cudaGraphNodeTypeMemFree: return cudaGraphAddMemFreeNode(node, graph, after, count, p->free.dptr);
    case cudaGraphNodeTypeEmpty: return cudaGraphAddEmptyNode(node, graph, after, count);
    default: pmpp_unsupported("this kind of node in cudaGraphAddNode"); return cudaErrorNotSupported;
  }
}
#endif

PMPP_SHARED cudaError_t cudaRuntimeGetVersion(int* version) {
  *version = CUDART_VERSION;
  return cudaSuccess;
}

PMPP_SHARED cudaError_t cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

PMPP_SHARED cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  int warp_size = 0;
  const cudaError_t error = cudaDeviceGetAttribute(&warp_size, cudaDevAttrWarpSize, device);
  if (error != cudaSuccess) return error;
  const auto attribute = [device](cudaDeviceAttr which) {
    int value = 0;
    cudaDeviceGetAttribute(&value, which, device);
    return value;
  };
  *prop = cudaDeviceProp();
  __builtin_strncpy(prop->name, "pmpp emulator", sizeof prop->name);
  size_t free = 0;
  cudaMemGetInfo(&free, &prop->totalGlobalMem);
  prop->warpSize = warp_size;
  prop->major = attribute(cudaDevAttrComputeCapabilityMajor);
  prop->minor = attribute(cudaDevAttrComputeCapabilityMinor);
  prop->multiProcessorCount = attribute(cudaDevAttrMultiProcessorCount);
  prop->maxThreadsPerBlock = attribute(cudaDevAttrMaxThreadsPerBlock);
  for (int axis = 0; axis < 3; ++axis) {
    prop->maxThreadsDim[axis] = attribute(static_cast<cudaDeviceAttr>(cudaDevAttrMaxBlockDimX + axis));
    prop->maxGridSize[axis] = attribute(static_cast<cudaDeviceAttr>(cudaDevAttrMaxGridDimX + axis));
  }
  prop->maxThreadsPerMultiProcessor = attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  prop->maxBlocksPerMultiProcessor = attribute(cudaDevAttrMaxBlocksPerMultiprocessor);
  prop->regsPerBlock = attribute(cudaDevAttrMaxRegistersPerBlock);
  prop->regsPerMultiprocessor = attribute(cudaDevAttrMaxRegistersPerMultiprocessor);
  prop->sharedMemPerBlock = attribute(cudaDevAttrMaxSharedMemoryPerBlock);
  prop->sharedMemPerBlockOptin = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  prop->sharedMemPerMultiprocessor = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  prop->reservedSharedMemPerBlock = attribute(cudaDevAttrReservedSharedMemoryPerBlock);
  prop->totalConstMem = attribute(cudaDevAttrTotalConstantMemory);
  prop->l2CacheSize = attribute(cudaDevAttrL2CacheSize);
  prop->memPitch = attribute(cudaDevAttrMaxPitch);
  prop->textureAlignment = attribute(cudaDevAttrTextureAlignment);
  prop->texturePitchAlignment = attribute(cudaDevAttrTexturePitchAlignment);
  prop->maxTexture1D = attribute(cudaDevAttrMaxTexture1DWidth);
  for (int axis = 0; axis < 2; ++axis)
    prop->maxTexture2D[axis] = attribute(static_cast<cudaDeviceAttr>(cudaDevAttrMaxTexture2DWidth + axis));
  for (int axis = 0; axis < 3; ++axis)
    prop->maxTexture3D[axis] = attribute(static_cast<cudaDeviceAttr>(cudaDevAttrMaxTexture3DWidth + axis));
  prop->pciBusID = attribute(cudaDevAttrPciBusId);
  prop->memoryBusWidth = attribute(cudaDevAttrGlobalMemoryBusWidth);
  prop->asyncEngineCount = attribute(cudaDevAttrAsyncEngineCount);
  prop->concurrentKernels = attribute(cudaDevAttrConcurrentKernels);
  prop->canMapHostMemory = attribute(cudaDevAttrCanMapHostMemory);
  prop->hostRegisterSupported = attribute(cudaDevAttrHostRegisterSupported);
  prop->unifiedAddressing = attribute(cudaDevAttrUnifiedAddressing);
  prop->managedMemory = attribute(cudaDevAttrManagedMemory);
  prop->concurrentManagedAccess = attribute(cudaDevAttrConcurrentManagedAccess);
  prop->clusterLaunch = attribute(cudaDevAttrClusterLaunch);
  prop->cooperativeLaunch = attribute(cudaDevAttrCooperativeLaunch);
  prop->streamPrioritiesSupported = attribute(cudaDevAttrStreamPrioritiesSupported);
  prop->memoryPoolsSupported = attribute(cudaDevAttrMemoryPoolsSupported);
  prop->globalL1CacheSupported = attribute(cudaDevAttrGlobalL1CacheSupported);
  prop->localL1CacheSupported = attribute(cudaDevAttrLocalL1CacheSupported);
#if CUDART_VERSION < 13000
  prop->clockRate = attribute(cudaDevAttrClockRate);
  prop->memoryClockRate = attribute(cudaDevAttrMemoryClockRate);
  prop->deviceOverlap = attribute(cudaDevAttrGpuOverlap);
#endif
  return cudaSuccess;
}

}  // extern "C"
