/// @file
/// The emulated GPU as a Driver: it carries out the calls of the CUDA runtime, and checks them.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "emulator/checks/async_check.h"
#include "emulator/checks/cluster_lifetimes.h"
#include "emulator/checks/endless_loops.h"
#include "emulator/checks/faults.h"
#include "emulator/checks/pending_sums.h"
#include "emulator/checks/profiler.h"
#include "emulator/checks/race_detector.h"
#include "emulator/checks/shared_names.h"
#include "emulator/checks/signal_order.h"
#include "emulator/driver/fresh_memory.h"
#include "emulator/driver/guards.h"
#include "emulator/driver/repeats.h"
#include "emulator/machine/image.h"
#include "protocol/driver.h"

namespace pmpp::emulator {

struct EmulatorOptions {
  GpuModel gpu{};
  u32 devices = 1;  ///< all of that model
  Sources sources{};
  /// For each kernel's mangled name, how many registers ptxas gave it.
  std::map<std::string, int> registers{};
  /// For each function's mangled name, the bytes of its frame.
  std::map<std::string, int> frames{};
  /// Where pinned memory lies, so that the host can map it.
  int shared_file = -1;
  /// Whether managed memory lies there too. If not, the caller moves its pages with `peek` and `poke`.
  bool shares_managed_memory = true;
  FindingLog::Pardon pardons{};
  /// Called every few thousand instructions. It may throw to stop a launch.
  std::function<void()> heartbeat{};
  /// A run that leaves out blocks says nothing about races or counts, and is quicker if it does not look.
  bool checks = true;
  /// Whether work that is certain to have the result that it had before is given that, and not run.
  bool repeats_work = false;
  /// They watch beside the emulator's own checks.
  std::vector<Observer*> observers{};
  Stepper* stepper = nullptr;
  /// Hears of each race, warnings too.
  std::function<void(const Race&)> on_race{};
};

class Emulator : public Driver {
 public:
  /// In instructions, so that a host loop that only calls the runtime runs out of budget too.
  static constexpr u64 CALL_COST = 1000;

  explicit Emulator(EmulatorOptions options);
  Emulator(const Emulator&) = delete;
  Emulator& operator=(const Emulator&) = delete;

  Answer carry_out(const Call& call, const Caller& caller) override;
  std::optional<Halt> halted() const override { return halt_; }
  void peek(const Span& span, u8* to) override;
  void poke(const Span& span, const u8* from) override;

  /// Allows this many more warp instructions, and up to `extra` on top for grids of many warps.
  void set_budget(u64 instructions, u64 extra = 0);
  /// Waits for all work, as the caller of `solve` does.
  void synchronise();

  Machine& machine() { return machine_; }
  FindingLog& log() { return log_; }
  Profiler& profiler() { return profiler_; }
  const Sources& sources() const { return options_.sources; }
  const Location& last_running() const { return faults_.last_running(); }

  /// An array that the program may use and may not free, or null if there is no room. If it is pinned, the caller
  /// moves its pages to the host with `peek` and `poke`.
  Region* lend(u64 bytes, bool pinned, bool tracked);
  void free(Region& region);
  /// Warns of the allocations from number `first` on that were never freed.
  void report_leaks(u32 first);
  /// A finding for a host fault at this address, if it is in the device's memory.
  std::optional<Finding> describe_host_fault(Address address, const CallSite& site);

 private:
  /// Thrown by a call that fails as it would on a GPU.
  struct Failure {
    cudaError_t error;
    std::string why;
    Kind kind = Kind::ApiError;
    std::string advice{};
  };

  struct Kernel {
    const DefinedFunction* function = nullptr;  ///< on the current device
    std::optional<u64> shared_limit{};
    ModuleId module{};
    std::string name{};
  };

  struct Event {
    StreamClock clock{};
    std::optional<u64> time{};
    bool timed = true;
    u32 device = 0;
  };

  class LibraryCall;

  /// One side of a copy. Its region is null if it is in the host's ordinary memory.
  struct Side {
    Region* region = nullptr;
    Rows rows{};

    u64 offset(u64 row) const { return rows.address - region->base + row * rows.pitch; }
    u8* data() const { return region->data.get() + offset(0); }
  };

  // emulator.cpp
  void report(const Failure& failure, const std::string& what, Location place);
  void update_host();
  void host_waits(const StreamClock& event);
  void begin(StreamOperation operation);
  void begin(StreamId stream);
  std::vector<Touch> end_work();
  /// `run` says whether all that the work did was to change memory.
  void run_or_repeat(const std::string& identity, u32 stream, bool is_launch, const std::function<bool()>& run);
  Location here(const std::string& note) const;
  static Nothing on(const call::Unsupported& call);
  static Nothing on(const call::Misuse& call);
  TensorMap on(const call::EncodeTensorMap& call);
  static Nothing on(const call::Done&) { return {}; }

  // device_calls.cpp
  void require_device(s64 device) const;
  /// The current device's code and variables.
  Image& image();
  void check_peer_access(const Touch& touch);
  s64 on(const call::DeviceAttribute& call) const;
  s64 on(const call::CountDevices&) const { return options_.devices; }
  Nothing on(const call::SetPeerAccess& call);
  Nothing on(const call::SetLimit& call);
  Nothing on(const call::WaitForDevice&);
  Nothing on(const call::ResetDevice&);
  Nothing on(const call::Exiting&);

  // memory_calls.cpp
  static bool is_allocation(const Region& region);
  Region* allocate_variable(const ptx::Variable& variable);
  Region* variable_at(Address on_host);
  void check_free_without_waiting(const Region& region);
  Allocation on(const call::Allocate& call);
  Allocation on(const call::Free& call);
  Allocation on(const call::Register& call);
  Allocation on(const call::DescribePointer& call);
  MemoryLeft on(const call::DescribeMemory&) const;
  Allocation on(const call::RegisterVariable& call);
  Allocation on(const call::FindVariable& call);
  s64 on(const call::CreateTexture& call);
  Nothing on(const call::DestroyTexture& call);

  // host_calls.cpp
  void check_host_access(const Region& region, u64 offset, u64 bytes, bool writes, const CallSite& site,
                         const char* note);
  void check_unguarded_pages();
  void show_page_to_host(Region& region, u64 offset);
  Protection on(const call::HostTouched& call);

  // copy_calls.cpp
  Side find_side(const Rows& rows, bool on_device, const std::string& role);
  void touch(const Side& side, bool writes);
  void check_download(const Side& from);
  void check_overlap(const Side& to, const Side& from);
  void begin_copy(const call::Copy& call, const Side& to, const Side& from);
  static void move_bytes(const Side& to, const Side& from);
  void tell_stepper(const Side& to, const Side& from) const;
  void fill(const Side& to, u32 value, u32 value_bytes);
  Nothing on(const call::Copy& call);
  Nothing on(const call::Fill& call);

  // library_calls.cpp
  Nothing on(const call::Algebra& call);

  // launch_calls.cpp
  const LoadedModule& module(ModuleId id);
  Kernel& kernel(KernelId id);
  int registers_of(const Kernel& kernel) const;
  u64 most_threads(const Kernel& kernel) const;
  u64 most_dynamic_shared(const Kernel& kernel);
  int occupancy(const Kernel& kernel, u64 threads, u64 dynamic_shared);
  Launch checked_launch(const Kernel& kernel, const Dim3& grid, const Dim3& block, u64 shared_bytes, bool cooperative);
  Dim3 checked_cluster(const Kernel& kernel, const Dim3& grid, const Dim3& asked) const;
  void require_hopper(const char* feature) const;
  void run(Launch& launch);
  /// Runs a launch, and then the work that it queues.
  void run_family(Launch& launch, std::string_view arguments, StreamOperation operation, int generation);
  ModuleId on(const call::LoadModule& call);
  Nothing on(const call::RegisterKernel& call);
  KernelAttributes on(const call::DescribeKernel& call);
  Nothing on(const call::SetKernelAttribute& call);
  s64 on(const call::Occupancy& call);
  Nothing on(const call::CheckLaunch& call);
  Nothing on(const call::Launch& call);

  // nested_calls.cpp
  Launch launch_of(const NestedCall& call);
  cudaError_t check_nested(const NestedCall& call);
  void run_nested(const NestedCall& call, StreamOperation operation, int generation);
  void run_children(const Launch& parent, int generation);

  // stream_calls.cpp
  u32 stream(StreamId id);
  Event& event(EventId id);
  void require_own_stream(u32 stream, u32 device, const char* what) const;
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

  EmulatorOptions options_;
  const GpuModel& gpu_ = options_.gpu;
  Machine machine_{gpu_};
  std::vector<std::string> module_texts_;
  std::map<u32, Image> images_;  ///< by device
  FindingLog log_{options_.pardons};
  Timeline timeline_;
  FaultReporter faults_{options_.sources, log_};
  EndlessLoops endless_loops_;
  RaceDetector races_;
  Profiler profiler_;
  SharedNamesCheck shared_names_{log_};
  SignalOrder signals_{races_};
  AsyncCheck async_{races_, log_};
  ClusterLifetimes lifetimes_{races_, log_};
  PendingSums sums_{log_};
  Touches touches_;
  Guards guards_;
  FreshMemory fresh_;
  Repeats repeats_;

  std::map<KernelId, Kernel> kernels_;
  std::map<Address, std::pair<ModuleId, std::string>> variables_;
  std::map<std::pair<std::size_t, std::string>, Region*> managed_variables_;  ///< by module and name
  std::set<std::pair<u32, u32>> peers_;                                       ///< the first may reach the second
  std::set<u32> branches_;                          ///< the streams that stand for those of graphs
  std::set<std::pair<StreamId, EventId>> queried_;  ///< and told that they were not ready
  CallSite printing_launch_;
  std::map<StreamId, u32> streams_;
  std::map<EventId, Event> events_;
  u64 next_id_ = 0x100;
  u64 extra_budget_ = 0;
  u64 extra_earned_ = 0;
  std::optional<Halt> halt_;
  /// After a kernel is aborted, every call fails with this, as on a GPU.
  cudaError_t sticky_error_ = cudaSuccess;

  // Of the call that is being carried out.
  const Caller* caller_ = nullptr;
  std::string name_;
  bool has_waited_ = false;
};

}  // namespace pmpp::emulator
