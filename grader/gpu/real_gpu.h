/// @file
/// A real GPU as a Driver. It checks nothing but that a call keeps within this process's allocations.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "gpu/library.h"
#include "protocol/device_code.h"
#include "protocol/driver.h"

namespace pmpp::gpu {

/// It keeps managed memory to itself, so a Ledger must stand before it. The GPU must be open.
class RealGpu : public Driver {
 public:
  /// With `joins_streams`, the default stream waits for every other, so that events on it enclose all the work.
  RealGpu(int shared_file, bool joins_streams) : shared_file_(shared_file), joins_streams_(joins_streams) {}

  Answer carry_out(const Call& call, const Caller& caller) override;
  std::optional<Halt> halted() const override {
    return lacks_.empty() ? std::nullopt : std::optional(Halt::Unsupported);
  }
  void peek(const Span& span, u8* to) override;
  void poke(const Span& span, const u8* from) override;

  /// Arrays that the program may use and may not free, in place of those that were lent before. Some may be `pinned`.
  void lend(const std::vector<Span>& arrays, const std::vector<Span>& pinned);

  /// What was unsupported.
  const std::string& lacks() const { return lacks_; }
  /// Whether the last call waited for all work, so that the GPU is idle.
  bool has_waited() const { return has_waited_; }
  /// Whether the last call gave the GPU work.
  bool has_queued() const { return has_queued_; }

  struct FailedCall {
    cudaError_t error = cudaSuccess;
    bool is_launch = false;
    std::string message{};
  };
  /// The first that failed since this was last asked.
  FailedCall take_failed_call() { return std::exchange(failed_call_, {}); }

 private:
  struct Held {
    Allocation allocation;
    CUdeviceptr to_free = 0;  ///< 0 if it is not the program's to free
  };

  struct Module {
    CUmodule loaded = nullptr;
    std::string ptx;
  };

  struct Kernel {
    ModuleId module{};
    std::string name;
    CUfunction function = nullptr;  ///< found at its first use
    std::vector<ParameterSlot> slots{};
  };

  // real_gpu.cpp
  CUstream stream(StreamId id) const;
  CUevent event(EventId id) const;
  StreamId on(const call::CreateStream& call);
  Nothing on(const call::DestroyStream& call);
  Nothing on(const call::WaitForStream& call);
  Nothing on(const call::Query& call);
  EventId on(const call::CreateEvent& call);
  Nothing on(const call::DestroyEvent& call);
  Nothing on(const call::RecordEvent& call);
  Nothing on(const call::StreamWaitsEvent& call);
  Nothing on(const call::WaitForEvent& call);
  s64 on(const call::ElapsedTime& call);
  static s64 on(const call::DeviceAttribute& call);
  Nothing on(const call::WaitForDevice&);
  Nothing on(const call::ResetDevice&);
  Nothing on(const call::Unsupported& call);
  static Nothing on(const call::Misuse& call);
  static s64 on(const call::CountDevices&) { return 1; }
  static Nothing on(const call::SetPeerAccess&);
  static Nothing on(const call::SetLimit& call);
  Nothing on(const call::Algebra&) { return on(call::Unsupported{.bytes = "NVIDIA's libraries"}); }
  Allocation on(const call::Register&);
  s64 on(const call::CreateTexture&);
  static Nothing on(const call::DestroyTexture&) { return {}; }
  static Nothing on(const call::CheckLaunch&) { return {}; }
  static Nothing on(const call::Exiting&) { return {}; }
  static Nothing on(const call::Done&) { return {}; }

  // memory_calls.cpp
  /// Null unless the first of the rows is in an allocation. Throws if not all of them are.
  const Held* holder_of(const Rows& rows) const;
  Allocation allocate_pinned(u64 size);
  Allocation on(const call::Allocate& call);
  Allocation on(const call::Free& call);
  Allocation on(const call::DescribePointer& call) const;
  static MemoryLeft on(const call::DescribeMemory&);
  Protection on(const call::HostTouched& call);
  Nothing on(const call::Copy& call);
  Nothing on(const call::Fill& call);

  // launch_calls.cpp
  const Module& module(ModuleId id) const;
  const Kernel& kernel(KernelId id);
  ModuleId on(const call::LoadModule& call);
  Nothing on(const call::RegisterKernel& call);
  Allocation on(const call::RegisterVariable& call);
  Allocation on(const call::FindVariable& call) const;
  KernelAttributes on(const call::DescribeKernel& call);
  Nothing on(const call::SetKernelAttribute& call);
  s64 on(const call::Occupancy& call);
  static TensorMap on(const call::EncodeTensorMap& call);
  Nothing on(const call::Launch& call);

  int shared_file_;
  bool joins_streams_;
  std::map<Address, Held> held_;
  std::vector<Span> lent_;
  std::vector<Module> modules_;
  std::map<KernelId, Kernel> kernels_;
  std::map<Address, Allocation> variables_;
  std::map<StreamId, CUstream> streams_;
  std::map<EventId, CUevent> events_;
  u64 next_id_ = 0x100;
  Host* host_ = nullptr;
  std::string lacks_;
  bool has_waited_ = false;
  bool has_queued_ = false;
  FailedCall failed_call_;
};

/// What a GPU would answer to a handle or an address that is not valid.
[[noreturn]] inline void refuse(CUresult error = CUDA_ERROR_INVALID_VALUE) {
  require(error);
  throw GpuError("unknown error", error);
}

}  // namespace pmpp::gpu
