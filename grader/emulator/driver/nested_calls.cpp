// The work that kernels queue. It runs after its parent's threads have ended, and the timeline knows better.
#include <fmt/format.h>

#include "emulator/checks/wording.h"
#include "emulator/driver/emulator.h"

namespace pmpp::emulator {
namespace {

constexpr int MOST_GENERATIONS = 2000;

Nesting nesting_of(const NestedCall& call, const Launch& parent, u32 operation, Clock seen) {
  Nesting nesting{operation, std::move(seen), std::nullopt, call.stream == NestedCall::TAIL};
  // Events are not followed one by one: where a kernel waits for any, all that it queues takes turns.
  if (parent.waits_for_events) {
    nesting.queue = {0, 0};
  } else if (call.stream != NestedCall::FIRE_AND_FORGET) {
    nesting.queue = {call.stream,
                     u64{call.by_block} << 32 | (call.stream == NestedCall::OWN_THREAD ? call.by_thread : 0)};
  }
  return nesting;
}

}  // namespace

Launch Emulator::launch_of(const NestedCall& call) {
  const DefinedFunction* function = image().function_at(call.function);
  if (function == nullptr || !function->syntax->is_kernel)
    throw Failure{cudaErrorInvalidDeviceFunction, "the function is not a __global__ one", Kind::InvalidLaunch};
  Launch launch = checked_launch({.function = function}, call.grid, call.block, call.shared_bytes, false);
  launch.cluster = checked_cluster({.function = function}, call.grid, {});
  return launch;
}

cudaError_t Emulator::check_nested(const NestedCall& call) {
  try {
    if (call.kind == NestedCall::Kind::Launch) {
      launch_of(call);
    } else {
      find_side({call.to, call.bytes, call.bytes}, true, "destination");
      if (call.kind == NestedCall::Kind::Copy) find_side({call.from, call.bytes, call.bytes}, true, "source");
    }
    return cudaSuccess;
  } catch (Failure& failure) {
    const bool is_launch = call.kind == NestedCall::Kind::Launch;
    if (is_launch && failure.error == cudaErrorInvalidValue) failure.error = cudaErrorInvalidConfiguration;
    report(failure, is_launch ? "a launch by a kernel" : "a copy or a fill by a kernel", locate(call.site, ""));
    return failure.error;
  }
}

void Emulator::run_nested(const NestedCall& call, StreamOperation operation, int generation) {
  if (call.kind == NestedCall::Kind::Launch) {
    Launch launch = launch_of(call);
    Region& buffer = *machine_.memory.nearest(call.to);
    const std::string arguments(buffer.data.get<char>(), buffer.size);
    free(buffer);
    return run_family(launch, arguments, std::move(operation), generation);
  }
  const Side to = find_side({call.to, call.bytes, call.bytes}, true, "destination");
  operation.name = call.kind == NestedCall::Kind::Copy ? "cudaMemcpyAsync" : "cudaMemsetAsync";
  begin(std::move(operation));
  if (call.kind == NestedCall::Kind::Fill) return fill(to, static_cast<u32>(call.from), 1);
  const Side from = find_side({call.from, call.bytes, call.bytes}, true, "source");
  touch(from, false);
  touch(to, true);
  move_bytes(to, from);
}

void Emulator::run_children(const Launch& parent, int generation) {
  if (parent.nested.empty()) return;
  if (generation >= MOST_GENERATIONS)
    throw Unsupported(fmt::format("launches that are nested more than {} deep", MOST_GENERATIONS));
  const u32 operation = timeline_.current();
  const u32 stream = timeline_.operation(operation).stream;
  std::vector<Clock> seen = races_.take_nested_orders();
  seen.resize(parent.nested.size());
  for (const bool is_tail : {false, true}) {
    for (std::size_t i = 0; i < parent.nested.size() && sticky_error_ == cudaSuccess; ++i) {
      const NestedCall& call = parent.nested[i];
      if ((call.stream == NestedCall::TAIL) != is_tail) continue;
      machine_.executed += CALL_COST;
      run_nested(call,
                 {.call = caller_->site, .stream = stream, .nesting = nesting_of(call, parent, operation, seen[i])},
                 generation + 1);
    }
  }
}

}  // namespace pmpp::emulator
