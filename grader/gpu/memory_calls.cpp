// Allocating, copying and filling.
#include <unistd.h>

#include "gpu/pinned.h"
#include "gpu/real_gpu.h"
#include "protocol/shared_file.h"

namespace pmpp::gpu {
namespace {

/// Either side may be the device's or this process's own.
void queue_copy(const Rows& to, const Rows& from, CUstream stream) {
  if (from.height == 1) return require(PMPP_DRIVER(cuMemcpyAsync)(to.address, from.address, from.width, stream));
  CUDA_MEMCPY2D copy{.srcMemoryType = CU_MEMORYTYPE_UNIFIED, .dstMemoryType = CU_MEMORYTYPE_UNIFIED};
  copy.srcDevice = from.address;
  copy.srcPitch = from.pitch;
  copy.dstDevice = to.address;
  copy.dstPitch = to.pitch;
  copy.WidthInBytes = from.width;
  copy.Height = from.height;
  require(PMPP_DRIVER(cuMemcpy2DAsync)(&copy, stream));
}

}  // namespace

void RealGpu::peek(const Span& span, u8* to) {
  require(PMPP_DRIVER(cuCtxSynchronize)());
  require(PMPP_DRIVER(cuMemcpy)(reinterpret_cast<Address>(to), span.address, span.bytes));
}

void RealGpu::poke(const Span& span, const u8* from) {
  require(PMPP_DRIVER(cuMemcpy)(span.address, reinterpret_cast<Address>(from), span.bytes));
  // A copy from ordinary memory may return early, and the program's own streams need not wait for it.
  require(PMPP_DRIVER(cuStreamSynchronize)(nullptr));
}

void RealGpu::lend(const std::vector<Span>& arrays, const std::vector<Span>& pinned) {
  for (const Span& array : std::exchange(lent_, arrays)) held_.erase(array.address);
  for (const Span& array : arrays) held_[array.address] = {{array.address, array.bytes}};
  for (const Span& array : pinned) held_[array.address].allocation.memory = Memory::Pinned;
}

const RealGpu::Held* RealGpu::holder_of(const Rows& rows) const {
  const auto above = held_.upper_bound(rows.address);
  if (above == held_.begin()) return nullptr;
  const Held& held = std::prev(above)->second;
  const u64 offset = rows.address - held.allocation.address;
  if (offset >= held.allocation.bytes) return nullptr;
  const bool is_regular = rows.width > 0 && rows.height > 0 && (rows.height == 1 || rows.pitch >= rows.width);
  if (!is_regular || __uint128_t{rows.height - 1} * rows.pitch + rows.width > held.allocation.bytes - offset) refuse();
  return &held;
}

Allocation RealGpu::allocate_pinned(u64 size) {
  try {
    return {pin_shared(shared_file_, size), size, Memory::Pinned};
  } catch (const GpuError& error) {
    if (error.code == CUDA_ERROR_NOT_SUPPORTED) lacks_ = error.what();
    throw;
  }
}

Allocation RealGpu::on(const call::Allocate& call) {
  if (call.size == 0) return {};
  if (call.size >= SHARED_FILE_BYTES) refuse(CUDA_ERROR_OUT_OF_MEMORY);
  Held held{{0, call.size}};
  if (call.memory == Memory::Pinned) {
    held.allocation = allocate_pinned(call.size);
    held.to_free = held.allocation.address;
  } else if (call.memory == Memory::Managed) {
    // Its pages move by themselves, so it shares none with another allocation. As managed memory does, it holds zeros.
    const u64 page = getpagesize();
    require(PMPP_DRIVER(cuMemAlloc)(&held.to_free, round_up(call.size, page) + page));
    held.allocation = {round_up(held.to_free, page), call.size, Memory::Managed};
    require(PMPP_DRIVER(cuMemsetD8)(held.allocation.address, 0, call.size));
    require(PMPP_DRIVER(cuStreamSynchronize)(nullptr));
  } else {
    require(call.queue.asynchronous ? PMPP_DRIVER(cuMemAllocAsync)(&held.to_free, call.size, stream(call.queue.stream))
                                    : PMPP_DRIVER(cuMemAlloc)(&held.to_free, call.size));
    held.allocation.address = held.to_free;
  }
  return (held_[held.allocation.address] = held).allocation;
}

Allocation RealGpu::on(const call::Free& call) {
  if (call.address == 0) return {};
  const auto found = held_.find(call.address);
  if (found == held_.end() || found->second.to_free == 0) refuse();
  const Held held = found->second;
  if ((held.allocation.memory == Memory::Pinned) != (call.memory == Memory::Pinned)) refuse();
  if (call.queue.asynchronous && held.allocation.memory == Memory::Device) {
    require(PMPP_DRIVER(cuMemFreeAsync)(held.to_free, stream(call.queue.stream)));
  } else if (on(call::WaitForDevice()); held.allocation.memory == Memory::Pinned) {
    unpin_shared(shared_file_, {call.address, held.allocation.bytes});
  } else {
    require(PMPP_DRIVER(cuMemFree)(held.to_free));
  }
  if (held.allocation.memory == Memory::Managed) release_shared(shared_file_, {call.address, held.allocation.bytes});
  held_.erase(found);
  return held.allocation;
}

Allocation RealGpu::on(const call::DescribePointer& call) const {
  const Held* held = holder_of({call.address, 1, 1});
  return held != nullptr ? held->allocation : Allocation{.memory = Memory::Unknown};
}

MemoryLeft RealGpu::on(const call::DescribeMemory&) {
  std::size_t free = 0;
  std::size_t total = 0;
  require(PMPP_DRIVER(cuMemGetInfo)(&free, &total));
  return {free, total};
}

Protection RealGpu::on(const call::HostTouched& call) {
  const Held* held = holder_of({call.address, 1, 1});
  if (held == nullptr || held->allocation.memory == Memory::Device) refuse();
  on(call::WaitForDevice());
  return Protection::Open;
}

Nothing RealGpu::on(const call::Copy& call) {
  const Rows to = call.to_rows();
  const Held* destination = holder_of(to);
  const Held* source = holder_of(call.from);
  const bool must_be_to_device = call.kind == cudaMemcpyHostToDevice || call.kind == cudaMemcpyDeviceToDevice;
  const bool must_be_from_device = call.kind == cudaMemcpyDeviceToHost || call.kind == cudaMemcpyDeviceToDevice;
  if ((must_be_to_device && destination == nullptr) || (must_be_from_device && source == nullptr)) refuse();
  CUstream queue = stream(call.queue.stream);
  const auto wait = [&] { on(call::WaitForStream{.stream = call.queue.stream}); };
  if (destination == nullptr && source == nullptr) {
    wait();
    host_->copy(call);
  } else if (destination != nullptr && source != nullptr) {
    queue_copy(to, call.from, queue);
    const bool host_sees =
        destination->allocation.memory != Memory::Device || source->allocation.memory != Memory::Device;
    if (host_sees && !call.queue.asynchronous) wait();
  } else {
    std::vector<u8> staged(to.bytes());
    const Rows own{reinterpret_cast<Address>(staged.data()), to.width, to.width, to.height};
    if (source == nullptr) {
      host_->read(call.from, staged.data(), own.pitch);
      // The driver has taken its own copy of ordinary memory by the time that it returns.
      queue_copy(to, own, queue);
    } else {
      queue_copy(own, call.from, queue);
      wait();
      host_->write(to, staged.data(), own.pitch);
    }
  }
  return {};
}

Nothing RealGpu::on(const call::Fill& call) {
  if (call.value_bytes != 1) return on(call::Unsupported{.bytes = "a fill of wide elements"});
  const Rows& to = call.to;
  const auto value = static_cast<u8>(call.value);
  const Held* held = holder_of(to);
  if (held == nullptr) refuse();
  CUstream queue = stream(call.queue.stream);
  require(to.height == 1 ? PMPP_DRIVER(cuMemsetD8Async)(to.address, value, to.width, queue)
                         : PMPP_DRIVER(cuMemsetD2D8Async)(to.address, to.pitch, value, to.width, to.height, queue));
  if (held->allocation.memory == Memory::Pinned && !call.queue.asynchronous) on(call::WaitForStream());
  return {};
}

}  // namespace pmpp::gpu
