// Kernels: their limits, and launching them.
#include <fmt/format.h>

#include <cstring>

#include "emulator/driver/emulator.h"
#include "emulator/machine/scheduler.h"
#include "emulator/machine/shared_layout.h"
#include "protocol/device_code.h"

namespace pmpp::emulator {
namespace {

/// What the PTX that the emulator runs is built for, unless it is for Hopper. Thrust and CUB choose their tuning by it.
constexpr u64 PTX_CAPABILITY = 80;
/// Assumed of a kernel that ptxas did not report on.
constexpr int USUAL_REGISTERS = 32;
/// What each warp of a grid may add to the budget, so that a wide grid is not mistaken for a slow one.
constexpr u64 BUDGET_PER_WARP = 600;
/// How many launches of one width earn that. An algorithm that needs thousands of them is slow all the same.
constexpr u64 EARNING_LAUNCHES = 8;
/// Arguments lie below every other region, and each launch reuses the address.
constexpr u64 ARGUMENTS_ADDRESS = DEVICE_ADDRESSES_BEGIN + (1 << 20);

bool fits(const Dim3& dim, const Dim3& largest) {
  return dim.x <= largest.x && dim.y <= largest.y && dim.z <= largest.z;
}

std::string spell(const Dim3& dim) {
  if (dim.z != 1) return fmt::format("{} x {} x {}", dim.x, dim.y, dim.z);
  return dim.y != 1 ? fmt::format("{} x {}", dim.x, dim.y) : std::to_string(dim.x);
}

}  // namespace

ModuleId Emulator::on(const call::LoadModule& call) {
  image().load(ptx_of(call.bytes));
  if (options_.devices > 1) module_texts_.emplace_back(ptx_of(call.bytes));
  return ModuleId{image().modules().size() - 1};
}

const LoadedModule& Emulator::module(ModuleId id) {
  const auto index = static_cast<u64>(id);
  if (index >= image().modules().size()) throw Failure{cudaErrorInvalidValue, "there is no such module"};
  return image().modules()[index];
}

Nothing Emulator::on(const call::RegisterKernel& call) {
  const DefinedFunction* function = image().function(module(call.module), std::string(call.bytes));
  if (function != nullptr && function->syntax->is_kernel)
    kernels_[call.kernel] = {.module = call.module, .name = std::string(call.bytes)};
  return {};
}

Emulator::Kernel& Emulator::kernel(KernelId id) {
  const auto found = kernels_.find(id);
  if (found == kernels_.end())
    throw Failure{cudaErrorInvalidResourceHandle, "the function is not a __global__ one", Kind::InvalidLaunch};
  Kernel& known = found->second;
  known.function = image().function(module(known.module), known.name);
  return known;
}

int Emulator::registers_of(const Kernel& kernel) const {
  const auto found = options_.registers.find(kernel.function->syntax->name);
  return found != options_.registers.end() ? found->second : USUAL_REGISTERS;
}

u64 Emulator::most_threads(const Kernel& kernel) const {
  const u64 most = std::min<u64>(u64{WARP_SIZE} * gpu_.warps_by_registers(registers_of(kernel)), gpu_.block_threads);
  const u64 declared = kernel.function->syntax->max_threads;
  return declared != 0 ? std::min(most, declared) : most;
}

u64 Emulator::most_dynamic_shared(const Kernel& kernel) {
  const u64 fixed = std::min<u64>(image().program(*kernel.function).static_shared, gpu_.block_shared_bytes);
  return kernel.shared_limit.value_or(gpu_.block_shared_bytes - fixed);
}

KernelAttributes Emulator::on(const call::DescribeKernel& call) {
  const Kernel& asked = kernel(call.kernel);
  const Program& program = image().program(*asked.function);
  return {.static_shared = program.static_shared,
          .local_bytes = program.routines[0].frame_size,
          .most_threads = most_threads(asked),
          .registers = static_cast<u64>(registers_of(asked)),
          .most_dynamic_shared = most_dynamic_shared(asked),
          .capability = gpu_.is_hopper() ? static_cast<u64>(gpu_.capability) : PTX_CAPABILITY};
}

Nothing Emulator::on(const call::SetKernelAttribute& call) {
  if (call.attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return {};
  Kernel& asked = kernel(call.kernel);
  const auto bytes = static_cast<u64>(call.value);
  if (bytes > gpu_.opt_in_shared_bytes() - image().program(*asked.function).static_shared) {
    throw Failure{cudaErrorInvalidValue,
                  fmt::format("a block can have at most {} bytes of shared memory", gpu_.opt_in_shared_bytes())};
  }
  asked.shared_limit = bytes;
  return {};
}

int Emulator::occupancy(const Kernel& kernel, u64 threads, u64 dynamic_shared) {
  if (threads > most_threads(kernel) || dynamic_shared > most_dynamic_shared(kernel)) return 0;
  return gpu_.resident_blocks(threads, registers_of(kernel),
                              image().program(*kernel.function).static_shared + dynamic_shared);
}

s64 Emulator::on(const call::Occupancy& call) {
  if (call.threads == 0) throw Failure{cudaErrorInvalidValue, "a block has at least one thread"};
  return occupancy(kernel(call.kernel), call.threads, call.shared_bytes);
}

Launch Emulator::checked_launch(const Kernel& kernel, const Dim3& grid, const Dim3& block, u64 shared_bytes,
                                bool cooperative) {
  Launch launch{.machine = machine_,
                .program = image().program(*kernel.function),
                .grid = grid,
                .block = block,
                .dynamic_shared = shared_bytes,
                .registers = registers_of(kernel),
                .blocks_per_multiprocessor = std::max(occupancy(kernel, block.count(), shared_bytes), 1),
                .device = caller_->device};
  const auto require = [](bool holds, const std::string& why, const char* advice,
                          cudaError_t error = cudaErrorInvalidValue) {
    if (!holds) throw Failure{error, why, Kind::InvalidLaunch, advice};
  };
  const u64 bound = kernel.function->syntax->max_threads;
  require(std::min({grid.x, grid.y, grid.z}) > 0, fmt::format("its grid has {} blocks", spell(grid)),
          "Integer division rounds down. Round up with (n + threads - 1) / threads.");
  require(fits(block, gpu_.largest_block) && block.count() > 0 && block.count() <= gpu_.block_threads,
          fmt::format("its blocks have {} threads", spell(block)),
          "A block has from 1 to 1,024 threads in all, and at most 64 along z. The grid comes first: <<<blocks, "
          "threads>>>.");
  require(fits(grid, gpu_.largest_grid), fmt::format("its grid has {} blocks", spell(grid)),
          "A grid has at most 65,535 blocks along y and z. Put the large dimension on x.");
  require(block.count() <= most_threads(kernel),
          fmt::format("its blocks have {} threads, but its {} registers or its launch bounds allow {}", block.count(),
                      launch.registers, most_threads(kernel)),
          "Use smaller blocks, or __launch_bounds__ to make the compiler use fewer registers.",
          bound != 0 && block.count() > bound ? cudaErrorInvalidValue : cudaErrorLaunchOutOfResources);
  require(launch.dynamic_shared <= most_dynamic_shared(kernel),
          fmt::format("it asks for {} bytes of dynamic shared memory, and may have {}", launch.dynamic_shared,
                      most_dynamic_shared(kernel)),
          "More than 48 KiB needs cudaFuncSetAttribute with cudaFuncAttributeMaxDynamicSharedMemorySize.");
  const u64 resident = static_cast<u64>(launch.blocks_per_multiprocessor) * gpu_.multiprocessors;
  require(!cooperative || grid.count() <= resident,
          fmt::format("all {} blocks must be resident at once, and only {} fit", grid.count(), resident),
          "Size the grid with cudaOccupancyMaxActiveBlocksPerMultiprocessor and the number of multiprocessors.",
          cudaErrorCooperativeLaunchTooLarge);
  if (grid.count() > UINT32_MAX) throw Unsupported("a grid of more than 2^32 blocks");
  return launch;
}

Dim3 Emulator::checked_cluster(const Kernel& kernel, const Dim3& grid, const Dim3& asked) const {
  const auto [x, y, z] = kernel.function->syntax->cluster;
  const Dim3 declared{x, y, z};
  const Dim3 cluster = declared.count() > 1 || asked.count() == 0 ? declared : asked;
  if (cluster == Dim3{}) return cluster;
  require_hopper("clusters");
  const auto require = [&](bool holds, const std::string& why, const char* advice) {
    if (!holds) throw Failure{cudaErrorInvalidClusterSize, why, Kind::InvalidLaunch, advice};
  };
  require(asked.count() <= 1 || asked == cluster,
          fmt::format("its kernel is for clusters of {} blocks", spell(cluster)),
          "Give a cluster's size either in __cluster_dims__ or at the launch.");
  require(cluster.count() > 0 && grid.x % cluster.x + grid.y % cluster.y + grid.z % cluster.z == 0,
          fmt::format("its grid of {} blocks is no whole number of clusters of {}", spell(grid), spell(cluster)),
          "The grid still counts blocks. Round it up to whole clusters.");
  if (cluster.count() > MOST_CLUSTER_BLOCKS) throw Unsupported("a cluster of more than 8 blocks");
  return cluster;
}

Nothing Emulator::on(const call::CheckLaunch& call) {
  name_ = "the launch of " + image().program(*kernel(call.kernel).function).name;
  checked_launch(kernel(call.kernel), call.grid, call.block, call.shared_bytes, false);
  return {};
}

Nothing Emulator::on(const call::Launch& call) {
  const Kernel& launched = kernel(call.kernel);
  name_ = "the launch of " + image().program(*launched.function).name;
  const bool cooperative = call.cooperative != 0;
  Launch launch = checked_launch(launched, call.grid, call.block, call.shared_bytes, cooperative);
  launch.cluster = checked_cluster(launched, call.grid, call.cluster);
  const u32 queue = stream(call.stream);
  require_own_stream(queue, caller_->device, "the launch");
  const std::string identity = fmt::format("{} {} {} {} {} {}", launched.name, spell(call.grid), spell(launch.cluster),
                                           spell(call.block), call.shared_bytes, call.bytes);
  run_or_repeat(identity, queue, true, [&] {
    const u64 side_effects = machine_.side_effects;
    const std::size_t printed = machine_.printed.size();
    Region* workspace = cooperative ? machine_.memory.allocate(64, Region::Kind::Variable, false) : nullptr;
    launch.workspace = workspace != nullptr ? workspace->base : 0;
    run_family(launch, call.bytes, {.call = caller_->site, .stream = queue}, 0);
    if (workspace != nullptr) free(*workspace);
    if (machine_.printed.size() != printed) printing_launch_ = caller_->site;
    return machine_.side_effects == side_effects && sticky_error_ == cudaSuccess && !cooperative;
  });
  return {};
}

void Emulator::run_family(Launch& launch, std::string_view arguments, StreamOperation operation, int generation) {
  const Program& program = launch.program;
  operation.name = program.name;
  operation.program = &program;
  operation.grid = launch.grid;
  operation.block = launch.block;
  begin(std::move(operation));
  const auto parameters =
      std::make_unique<Region>(Region{.kind = Region::Kind::Argument, .base = ARGUMENTS_ADDRESS, .name = "arguments"});
  parameters->resize(program.argument_bytes, false);
  arguments.copy(parameters->data.get<char>(), parameters->size);
  launch.parameters = parameters.get();
  run(launch);
  run_children(launch, generation);
}

void Emulator::run(Launch& launch) {
  const u64 warps = launch.grid.count() * divide_up(launch.block.count(), WARP_SIZE);
  const u64 deserved = std::min(warps * BUDGET_PER_WARP * EARNING_LAUNCHES, extra_budget_);
  const u64 earned = std::min(warps * BUDGET_PER_WARP, deserved - std::min(deserved, extra_earned_));
  extra_earned_ += earned;
  machine_.budget += earned;
  const std::optional<Fault::Kind> stopped = run_launch(launch);
  if (!stopped) return;
  if (*stopped == Fault::Kind::OutOfBudget) halt_ = Halt::OutOfBudget;
  if (*stopped == Fault::Kind::Unsupported) halt_ = Halt::Unsupported;
  if (*stopped == Fault::Kind::Deadlock || *stopped == Fault::Kind::EndlessLoop) halt_ = Halt::Error;
  sticky_error_ = *stopped == Fault::Kind::Assertion       ? cudaErrorAssert
                  : *stopped == Fault::Kind::StackOverflow ? cudaErrorIllegalAddress
                                                           : cudaErrorLaunchFailure;
  synchronise();
}

}  // namespace pmpp::emulator
