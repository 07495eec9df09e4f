// The runtime's calls that a kernel can make. Work is only noted here, for the Driver to carry out afterwards.
#include "emulator/machine/instructions/access.h"
#include "emulator/machine/instructions/builtins.h"
#include "protocol/errors.h"

namespace pmpp::emulator {
namespace {

constexpr u64 ARGUMENT_BYTES = 4096;
constexpr u64 FIRST_HANDLE = 0x100;

cudaError_t& last_error(const BuiltinCall& call) {
  return call.warp.launch.last_errors[{call.warp.block.index, call.warp.thread(call.lane)}];
}

void finish(const BuiltinCall& call, cudaError_t error = cudaSuccess) {
  if (error != cudaSuccess) last_error(call) = error;
  call.give(error);
}

/// Stores through the call's first argument.
template <class T>
void give_through_pointer(const BuiltinCall& call, T value) {
  const auto [region, offset] = look_up(call.warp, call.lane, call.argument(0), sizeof value);
  if (region == nullptr || region->is_input) return finish(call, cudaErrorInvalidValue);
  std::memcpy(region->data.get() + offset, &value, sizeof value);
  region->set_states(offset, sizeof value, DEFINED);
  finish(call);
}

void queue(const BuiltinCall& call, NestedCall work, u64 stream) {
  work.stream = stream;
  work.by_block = call.warp.block.index;
  work.by_thread = call.warp.thread(call.lane);
  work.site = user_site(call.warp, call.instruction);
  Machine& machine = call.warp.launch.machine;
  const cudaError_t error = machine.check_nested ? machine.check_nested(work) : cudaErrorNotSupported;
  finish(call, error);
  if (error != cudaSuccess) return;
  call.warp.launch.nested.push_back(work);
  for (Observer* observer : machine.observers) observer->on_nested_call(call.warp, call.lane);
}

void get_argument_buffer(const BuiltinCall& call) {
  Launch& launch = call.warp.launch;
  const Region* buffer = launch.machine.memory.allocate(ARGUMENT_BYTES, Region::Kind::Variable, false);
  call.give(buffer != nullptr ? buffer->base : 0);
  if (buffer == nullptr) {
    last_error(call) = cudaErrorLaunchPendingCountExceeded;
    return;
  }
  launch.unlaunched[buffer->base] = {.function = call.argument(0),
                                     .grid = call.argument<Dim3>(1),
                                     .block = call.argument<Dim3>(2),
                                     .shared_bytes = call.argument<u32>(3),
                                     .to = buffer->base};
}

void launch(const BuiltinCall& call) {
  const auto found = call.warp.launch.unlaunched.extract(call.argument(0));
  if (found.empty()) return finish(call, cudaErrorInvalidValue);
  queue(call, found.mapped(), call.argument(1));
}

template <NestedCall::Kind Which>
void move_bytes(const BuiltinCall& call) {
  const NestedCall work{.kind = Which, .to = call.argument(0), .from = call.argument(1), .bytes = call.argument(2)};
  if (work.bytes == 0) return finish(call);
  queue(call, work, call.argument(call.instruction.arguments.size() - 1));
}

void create_handle(const BuiltinCall& call) {
  give_through_pointer(call, FIRST_HANDLE + ++call.warp.launch.machine.side_effects);
}

void wait_for_event(const BuiltinCall& call) {
  call.warp.launch.waits_for_events = true;
  finish(call);
}

void allocate_for_runtime(const BuiltinCall& call) {
  const Address address = allocate_on_heap(call.warp.launch.machine, call.argument(1));
  if (address == 0) return finish(call, cudaErrorMemoryAllocation);
  give_through_pointer(call, address);
}

void release(const BuiltinCall& call) {
  free_on_heap(call);
  finish(call);
}

template <const char* (*Text)(cudaError_t)>
void give_text(const BuiltinCall& call) {
  const std::string_view text = Text(static_cast<cudaError_t>(call.argument<u32>(0) % 1024));
  const Region* region = call.warp.launch.machine.memory.allocate(text.size() + 1, Region::Kind::Variable, false);
  if (region != nullptr) std::memcpy(region->data.get(), text.data(), text.size());
  call.give(region != nullptr ? region->base : 0);
}

void succeed(const BuiltinCall& call) { finish(call); }
void peek_at_error(const BuiltinCall& call) { call.give(last_error(call)); }
void take_error(const BuiltinCall& call) { call.give(std::exchange(last_error(call), cudaSuccess)); }
void get_device(const BuiltinCall& call) { give_through_pointer(call, call.warp.launch.device); }

void get_attribute(const BuiltinCall& call) {
  give_through_pointer(call, static_cast<s32>(call.warp.launch.machine.gpu.attribute(call.argument<u32>(1))));
}

constexpr struct {
  std::string_view name;
  std::size_t arguments;
  Handler run;
} CALLS[] = {
    {"GetParameterBufferV2", 4, for_each_lane<get_argument_buffer>},
    {"LaunchDeviceV2", 2, for_each_lane<launch>},
    {"MemsetAsync", 4, for_each_lane<move_bytes<NestedCall::Kind::Fill>>},
    {"MemcpyAsync", 5, for_each_lane<move_bytes<NestedCall::Kind::Copy>>},
    {"StreamCreateWithFlags", 2, for_each_lane<create_handle>},
    {"StreamDestroy", 1, for_each_lane<succeed>},
    {"StreamWaitEvent", 3, for_each_lane<wait_for_event>},
    {"EventCreateWithFlags", 2, for_each_lane<create_handle>},
    {"EventRecord", 2, for_each_lane<succeed>},
    {"EventDestroy", 1, for_each_lane<succeed>},
    {"Malloc", 2, for_each_lane<allocate_for_runtime>},
    {"Free", 1, for_each_lane<release>},
    {"GetLastError", 0, for_each_lane<take_error>},
    {"PeekAtLastError", 0, for_each_lane<peek_at_error>},
    {"GetErrorString", 1, for_each_lane<give_text<error_description>>},
    {"GetErrorName", 1, for_each_lane<give_text<error_name>>},
    {"GetDevice", 1, for_each_lane<get_device>},
    {"DeviceGetAttribute", 3, for_each_lane<get_attribute>},
};

}  // namespace

Handler find_device_runtime_call(std::string_view name, std::size_t arguments) {
  constexpr std::string_view PREFIX = "__cudaCDP2";
  if (!name.starts_with(PREFIX)) return nullptr;
  name = name.substr(0, name.find("_ptsz")).substr(PREFIX.size());
  for (const auto& call : CALLS) {
    if (call.name == name && call.arguments == arguments) return call.run;
  }
  return nullptr;
}

}  // namespace pmpp::emulator
