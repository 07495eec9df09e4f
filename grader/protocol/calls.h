/// @file
/// Each thing that the CUDA runtime asks of a device, as a plain value with the type of its result.
/// They come from the user's process, so a Driver trusts none of their fields.
#pragma once

#include <string_view>

#include "protocol/algebra.h"
#include "protocol/values.h"

namespace pmpp {

namespace call {

// ---- Work

struct Launch : Gives<> {
  KernelId kernel{};
  Dim3 grid{};
  Dim3 block{};
  u64 shared_bytes = 0;
  StreamId stream{};
  Flag cooperative = false;
  Dim3 cluster{};
  std::string_view bytes{};  ///< its arguments, each at the next multiple of its alignment
};

/// A side that is not the device's is the host's, which the Driver reaches through its Host.
struct Copy : Gives<> {
  Address to = 0;
  u64 to_pitch = 0;
  Rows from{};
  u32 kind = cudaMemcpyDefault;
  Queue queue{};

  Rows to_rows() const { return {to, to_pitch, from.width, from.height}; }
};

struct Fill : Gives<> {
  Rows to{};
  u32 value = 0;
  u8 value_bytes = 1;
  Queue queue{};
};

// ---- Code

struct LoadModule : Gives<ModuleId> {
  std::string_view bytes{};  ///< a fat binary, or PTX
};

struct RegisterKernel : Gives<> {
  ModuleId module{};
  KernelId kernel{};
  std::string_view bytes{};  ///< its mangled name
};

struct RegisterVariable : Gives<Allocation> {
  ModuleId module{};
  Address on_host = 0;
  Flag managed = false;
  std::string_view bytes{};  ///< its mangled name
};

struct FindVariable : Gives<Allocation> {
  Address on_host = 0;
};

struct DescribeKernel : Gives<KernelAttributes> {
  KernelId kernel{};
};

struct SetKernelAttribute : Gives<> {
  KernelId kernel{};
  u32 attribute = 0;  ///< a cudaFuncAttribute
  s32 value = 0;
};

/// It fails if a launch of this shape would.
struct CheckLaunch : Gives<> {
  KernelId kernel{};
  Dim3 grid{};
  Dim3 block{};
  u64 shared_bytes = 0;
};

/// How many blocks fit on a multiprocessor.
struct Occupancy : Gives<s64> {
  KernelId kernel{};
  u64 threads = 0;
  u64 shared_bytes = 0;
};

/// The arguments of `cuTensorMapEncodeTiled`.
struct EncodeTensorMap : Gives<TensorMap> {
  static constexpr u32 MAX_RANK = 5;

  Address address = 0;
  u32 type = 0;
  u32 rank = 0;
  u32 interleave = 0;
  u32 swizzle = 0;
  u32 promotion = 0;
  u32 fill = 0;
  std::array<u64, MAX_RANK> sizes{};
  std::array<u64, MAX_RANK> strides{};
  std::array<u32, MAX_RANK> box{};
  std::array<u32, MAX_RANK> steps{};
};

// ---- Memory

struct Allocate : Gives<Allocation> {
  u64 size = 0;
  Memory memory = Memory::Device;
  Queue queue{};
};

struct Free : Gives<Allocation> {
  Address address = 0;
  Memory memory = Memory::Device;
  Queue queue{};
};

/// Makes memory of the host's own pinned, until it is freed as Memory::Registered. The host maps it from the shared
/// file.
struct Register : Gives<Allocation> {
  Span span{};
};

struct DescribePointer : Gives<Allocation> {
  Address address = 0;
};

struct DescribeMemory : Gives<MemoryLeft> {};

/// The host faulted here. It fails unless that was on a guarded page, and says what the host may now do there.
struct HostTouched : Gives<Protection> {
  Address address = 0;
  Flag writes = false;  ///< it is known to, since the page was readable
};

/// Or a surface. It gives the handle that kernels use.
struct CreateTexture : Gives<s64> {
  Texture texture{};
};

struct DestroyTexture : Gives<> {
  u64 handle = 0;
};

// ---- Streams and events

struct CreateStream : Gives<StreamId> {
  u32 flags = 0;
  Flag is_branch = false;  ///< of a graph, and none of the program's own
};

struct DestroyStream : Gives<> {
  StreamId stream{};
};

struct WaitForStream : Gives<> {
  StreamId stream{};
  Flag as_work = false;  ///< and for all that new work in it would wait for, as a host function does
};

/// Whether an event has happened or, if there is none, whether a stream is idle. If not, it fails as not ready.
struct Query : Gives<> {
  StreamId stream{};
  EventId event{};
  Flag rested = false;  ///< the host has been away for longer than most work takes
};

struct CreateEvent : Gives<EventId> {
  u32 flags = 0;
};

struct DestroyEvent : Gives<> {
  EventId event{};
};

struct RecordEvent : Gives<> {
  EventId event{};
  StreamId stream{};
};

struct StreamWaitsEvent : Gives<> {
  StreamId stream{};
  EventId event{};
};

struct WaitForEvent : Gives<> {
  EventId event{};
};

/// In nanoseconds.
struct ElapsedTime : Gives<s64> {
  EventId start{};
  EventId end{};
};

// ---- The device

struct DeviceAttribute : Gives<s64> {
  u32 attribute = 0;  ///< a cudaDeviceAttr
  s32 device = 0;
};

struct CountDevices : Gives<s64> {};

/// Lets the caller's device reach another's memory, or stops that.
struct SetPeerAccess : Gives<> {
  s32 peer = 0;
  Flag on = true;
};

struct SetLimit : Gives<> {
  u64 limit = 0;  ///< a cudaLimit
  u64 value = 0;
};

struct WaitForDevice : Gives<> {};

struct ResetDevice : Gives<> {};

/// The program needs something that the stand-in runtime lacks.
struct Unsupported : Gives<> {
  std::string_view bytes{};  ///< what it is
};

/// A mistake that only the stand-in can see. The call fails with its `error`.
struct Misuse : Gives<> {
  u32 error = cudaErrorInvalidValue;
  Flag overruns = false;     ///< it would have gone outside memory of the host's
  std::string_view bytes{};  ///< what is wrong, and on a second line what to do
};

struct Exiting : Gives<> {};

/// No call of the runtime, but the runner's word that it has loaded the submission, or that `solve` has returned. A
/// Driver never sees it, and nothing answers it.
struct Done : Gives<> {
  enum class Status : u8 { Fine, CannotLoad, NoRoomToLoad };

  Status status = Status::Fine;
  std::string_view bytes{};  ///< the loader's message
};

}  // namespace call

using Call =
    std::variant<call::Launch, call::Copy, call::Fill, call::Algebra, call::LoadModule, call::RegisterKernel,
                 call::RegisterVariable, call::FindVariable, call::DescribeKernel, call::SetKernelAttribute,
                 call::CheckLaunch, call::Occupancy, call::EncodeTensorMap, call::Allocate, call::Free, call::Register,
                 call::DescribePointer, call::DescribeMemory, call::HostTouched, call::CreateTexture,
                 call::DestroyTexture, call::CreateStream, call::DestroyStream, call::WaitForStream, call::Query,
                 call::CreateEvent, call::DestroyEvent, call::RecordEvent, call::StreamWaitsEvent, call::WaitForEvent,
                 call::ElapsedTime, call::DeviceAttribute, call::CountDevices, call::SetPeerAccess, call::SetLimit,
                 call::WaitForDevice, call::ResetDevice, call::Unsupported, call::Misuse, call::Exiting, call::Done>;

/// Whether a variant holds any of these.
template <class... Wanted, class Variant>
bool is_one_of(const Variant& variant) {
  return (std::holds_alternative<Wanted>(variant) || ...);
}

/// Whether a call has the device read or write memory.
inline bool is_work(const Call& call) { return is_one_of<call::Launch, call::Copy, call::Fill, call::Algebra>(call); }

}  // namespace pmpp
