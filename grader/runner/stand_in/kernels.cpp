// What nvcc's generated code calls to register and launch kernels, and the calls that ask about a kernel.
#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "protocol/device_code.h"
#include "runner/host.h"
#include "runner/stand_in/calls.h"

using namespace pmpp;
using namespace pmpp::stand_in;

namespace {

struct FatbinWrapper {
  std::int32_t magic;
  std::int32_t version;
  const char* data;
  const char* const* parts;  ///< if nvlink has made it, those that it was made from, up to a null
};

struct Module {
  ModuleId id{};
  std::vector<std::string_view> ptx{};
};

struct Kernel {
  const Module* module = nullptr;
  std::string name{};
  std::optional<std::vector<ParameterSlot>> slots{};  ///< found at its first launch
};

std::mutex kernels_mutex;
auto& kernels = *new std::map<const void*, Kernel>;

struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  cudaStream_t stream;
  CallSite site;
};

thread_local std::vector<Configuration> configurations;
/// The line of the `<<<…>>>` whose launch comes next. The launch itself is made from generated code.
thread_local std::optional<CallSite> chevrons;

KernelId kernel_id(const void* kernel) { return KernelId{address_of(kernel)}; }

std::vector<ParameterSlot> slots_of(const void* stub) {
  const std::scoped_lock lock(kernels_mutex);
  const auto found = kernels.find(stub);
  if (found == kernels.end()) return {};
  Kernel& kernel = found->second;
  if (kernel.slots) return *kernel.slots;
  std::vector<ParameterSlot> slots;
  for (const std::string_view ptx : kernel.module->ptx) {
    if (slots.empty()) slots = parameter_slots(ptx, kernel.name);
  }
  return kernel.slots.emplace(std::move(slots));
}

std::string pack_arguments(const void* stub, void** arguments) {
  std::string packed;
  for (const ParameterSlot& slot : slots_of(stub)) {
    packed.resize(slot.offset);
    packed.append(static_cast<const char*>(*arguments++), slot.size);
  }
  return packed;
}

const Module& module_of(void** handle) { return *reinterpret_cast<Module*>(handle); }

}  // namespace

cudaError_t stand_in::launch(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                             cudaStream_t stream, bool cooperative, Dim3 cluster) {
  const std::optional<CallSite> site = std::exchange(chevrons, std::nullopt);
  const std::string packed = pack_arguments(kernel, arguments);
  const call::Launch call{.kernel = kernel_id(kernel),
                          .grid = {grid.x, grid.y, grid.z},
                          .block = {block.x, block.y, block.z},
                          .shared_bytes = shared_bytes,
                          .stream = id_of(stream),
                          .cooperative = cooperative,
                          .cluster = cluster,
                          .bytes = packed};
  return ask("a launch", call, {.site = site ? &*site : nullptr}).error;
}

std::vector<u64> stand_in::argument_offsets(KernelId kernel) {
  std::vector<u64> offsets;
  for (const ParameterSlot& slot : slots_of(pointer_to(kernel))) offsets.push_back(slot.offset);
  return offsets;
}

extern "C" {

void** __cudaRegisterFatBinary(void* fatbin) {
  host::set_user_binary(fatbin);
  constexpr std::int32_t LINKED = 2;
  const auto& wrapper = *static_cast<const FatbinWrapper*>(fatbin);
  std::vector<std::string_view> images = {fat_binary_at(wrapper.data)};
  if (wrapper.version == LINKED && wrapper.parts != nullptr) {
    // Only the parts have PTX. NVIDIA's own runtime for kernels is among them, with none that can be read.
    images.clear();
    for (const char* const* part = wrapper.parts; *part != nullptr; ++part) {
      const std::string_view ptx = ptx_of(fat_binary_at(*part));
      if (ptx.find("\n.target sm_80") != std::string_view::npos ||
          ptx.find("\n.target sm_90a") != std::string_view::npos)
        images.push_back(fat_binary_at(*part));
    }
  }
  auto* module = new Module;
  for (const std::string_view image : images) {
    module->ptx.push_back(ptx_of(image));
    ask_for("loading", call::LoadModule{.bytes = image}, [&](ModuleId id) { module->id = id; });
  }
  return reinterpret_cast<void**>(module);
}

void __cudaRegisterFatBinaryEnd(void**) {}
char __cudaInitModule(void**) { return 1; }
void __cudaUnregisterFatBinary(void**) { send("exit", call::Exiting()); }

void __cudaRegisterFunction(void** module, const char* host_address, char*, const char* name, int, uint3*, uint3*,
                            dim3*, dim3*, int*) {
  const CallSite nowhere;
  ask("loading", call::RegisterKernel{.module = module_of(module).id, .kernel = kernel_id(host_address), .bytes = name},
      {.site = &nowhere});
  const std::scoped_lock lock(kernels_mutex);
  kernels[host_address] = {&module_of(module), name};
}

void __cudaRegisterVar(void** module, char* host_address, char*, const char* name, int, std::size_t, int, int) {
  ask("loading",
      call::RegisterVariable{.module = module_of(module).id, .on_host = address_of(host_address), .bytes = name});
}

void __cudaRegisterManagedVar(void** module, void** pointer, char*, const char* name, int, std::size_t, int, int) {
  call::RegisterVariable call{
      .module = module_of(module).id, .on_host = address_of(pointer), .managed = true, .bytes = name};
  ask_for("loading", call, [&](const Allocation& variable) {
    if (variable.address == 0) return;
    *pointer = pointer_to(variable.address);
    map_shared({variable.address, variable.bytes});
  });
  // Host code names a managed variable by its address, not by that of the pointer to it.
  call.on_host = address_of(*pointer);
  ask("loading", call);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream) {
  configurations.push_back({grid, block, shared_bytes, stream, host::call_site()});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes, cudaStream_t* stream) {
  if (configurations.empty()) return fail(cudaErrorInvalidConfiguration);
  const Configuration& last = configurations.back();
  *grid = last.grid;
  *block = last.block;
  *shared_bytes = last.shared_bytes;
  *stream = last.stream;
  chevrons = last.site;
  configurations.pop_back();
  return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void** handle, const void* kernel) {
  *handle = kernel;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                             cudaStream_t stream) {
  return launch(kernel, grid, block, arguments, shared_bytes, stream, false);
}

cudaError_t __cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                               cudaStream_t stream) {
  return launch(kernel, grid, block, arguments, shared_bytes, stream, false);
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        std::size_t shared_bytes, cudaStream_t stream) {
  return launch(kernel, grid, block, arguments, shared_bytes, stream, true);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel, void** arguments) {
  bool cooperative = false;
  Dim3 cluster;
  for (unsigned i = 0; i < config->numAttrs; ++i) {
    const cudaLaunchAttribute& attribute = config->attrs[i];
    if (attribute.id == cudaLaunchAttributeCooperative) cooperative = attribute.val.cooperative != 0;
    if (attribute.id == cudaLaunchAttributeClusterDimension)
      cluster = {attribute.val.clusterDim.x, attribute.val.clusterDim.y, attribute.val.clusterDim.z};
  }
  return launch(kernel, config->gridDim, config->blockDim, arguments, config->dynamicSmemBytes, config->stream,
                cooperative, cluster);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  // Only the fields that every version of the struct has.
  return ask_for(__func__, call::DescribeKernel{.kernel = kernel_id(kernel)}, [&](const KernelAttributes& found) {
    attributes->sharedSizeBytes = found.static_shared;
    attributes->constSizeBytes = 0;
    attributes->localSizeBytes = found.local_bytes;
    attributes->maxThreadsPerBlock = static_cast<int>(found.most_threads);
    attributes->numRegs = static_cast<int>(found.registers);
    attributes->ptxVersion = attributes->binaryVersion = static_cast<int>(found.capability);
    attributes->cacheModeCA = 0;
    attributes->maxDynamicSharedSizeBytes = static_cast<int>(found.most_dynamic_shared);
    attributes->preferredShmemCarveout = -1;
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, unsigned attribute, int value) {
  return ask(__func__, call::SetKernelAttribute{.kernel = kernel_id(kernel), .attribute = attribute, .value = value})
      .error;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads,
                                                          std::size_t shared_bytes) {
  const call::Occupancy call{
      .kernel = kernel_id(kernel), .threads = static_cast<u64>(threads), .shared_bytes = shared_bytes};
  return ask_for("cudaOccupancyMaxActiveBlocks", call, [&](s64 count) { *blocks = static_cast<int>(count); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int threads,
                                                                   std::size_t shared_bytes, unsigned) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared_bytes);
}

}  // extern "C"
