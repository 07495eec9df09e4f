// The runtime's calls that allocate, free and describe memory.
#include <sys/mman.h>

#include "runner/stand_in/calls.h"

namespace pmpp::stand_in {
namespace {

using std::size_t;

cudaError_t release(const char* name, void* pointer, Memory memory, Queue queue = {}) {
  return ask_for(name, call::Free{.address = address_of(pointer), .memory = memory, .queue = queue},
                 [&](const Allocation& freed) {
                   // Registered pages stay shared, since the host goes on using them.
                   if (freed.memory != Memory::Device && memory != Memory::Registered) munmap(pointer, freed.bytes);
                 });
}

size_t pitch_for(size_t width) { return (width + 511) / 512 * 512; }

}  // namespace

cudaError_t allocate(std::string_view name, void** pointer, size_t bytes, Memory memory, Queue queue) {
  if (pointer == nullptr)
    return refuse(name, cudaErrorInvalidValue,
                  "it has nowhere to put the address\nPass the pointer's own address, as in &p.");
  *pointer = nullptr;
  return ask_for(name, call::Allocate{.size = bytes, .memory = memory, .queue = queue}, [&](const Allocation& made) {
    *pointer = pointer_to(made.address);
    if (made.memory != Memory::Device) map_shared({made.address, made.bytes});
  });
}

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) { return allocate(__func__, pointer, bytes, Memory::Device); }
cudaError_t cudaMallocHost(void** pointer, size_t bytes) { return allocate(__func__, pointer, bytes, Memory::Pinned); }

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return allocate(__func__, pointer, bytes, Memory::Device, on(stream));
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, void*, cudaStream_t stream) {
  return allocate(__func__, pointer, bytes, Memory::Device, on(stream));
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
    return refuse(__func__, cudaErrorInvalidValue, "its flags are neither cudaMemAttachGlobal nor cudaMemAttachHost");
  return allocate(__func__, pointer, bytes, Memory::Managed);
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  if (flags > (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined))
    return refuse(__func__, cudaErrorInvalidValue, "it has no such flags");
  return allocate(__func__, pointer, bytes, Memory::Pinned);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  *pitch = pitch_for(width);
  return allocate(__func__, pointer, *pitch * height, Memory::Device);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  *pointer = {nullptr, pitch_for(extent.width), extent.width, extent.height};
  return allocate(__func__, &pointer->ptr, pointer->pitch * extent.height * extent.depth, Memory::Device);
}

cudaError_t cudaFree(void* pointer) { return release(__func__, pointer, Memory::Device); }
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return release(__func__, pointer, Memory::Device, on(stream));
}
cudaError_t cudaFreeHost(void* pointer) { return release(__func__, pointer, Memory::Pinned); }
cudaError_t cudaHostUnregister(void* pointer) { return release(__func__, pointer, Memory::Registered); }

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned) {
  const Span span{address_of(pointer), bytes};
  if (const std::string why = overrun_of(span, "range"); !why.empty())
    return send(__func__, call::Misuse{.overruns = true, .bytes = why}).error;
  const cudaError_t error = ask(__func__, call::Register{.span = span}).error;
  if (error == cudaSuccess) share_own(span);
  return error;
}

cudaError_t cudaHostGetDevicePointer(void** result, void* pointer, unsigned) {
  if (describe_pointer(__func__, pointer).memory != Memory::Unknown) return give(result, pointer);
  return refuse(__func__, cudaErrorInvalidValue,
                "the memory is not pinned\nGet it from cudaHostAlloc, or give it to cudaHostRegister.");
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return ask_for(__func__, call::DescribeMemory(), [&](const MemoryLeft& left) {
    if (free != nullptr) *free = left.free;
    if (total != nullptr) *total = left.total;
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, void* pointer) {
  const Allocation found = describe_pointer(__func__, pointer);
  switch (found.memory) {
    case Memory::Device: attributes->type = cudaMemoryTypeDevice; break;
    case Memory::Managed: attributes->type = cudaMemoryTypeManaged; break;
    case Memory::Pinned: attributes->type = cudaMemoryTypeHost; break;
    default: attributes->type = cudaMemoryTypeUnregistered;
  }
  attributes->device = found.memory == Memory::Unknown ? cudaInvalidDeviceId : found.device;
  attributes->devicePointer = found.memory == Memory::Unknown ? nullptr : pointer;
  attributes->hostPointer = found.memory == Memory::Device ? nullptr : pointer;
  return cudaSuccess;
}

}  // extern "C"
}  // namespace pmpp::stand_in
