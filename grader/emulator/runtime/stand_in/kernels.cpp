// What nvcc's generated code calls to register and launch kernels, and the calls that ask about a kernel.
#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "emulator/runtime/stand_in/client.h"
#include "emulator/runtime/stand_in/host.h"

using namespace pmpp;
using namespace pmpp::stand_in;

namespace {

struct FatbinWrapper {
  std::int32_t magic;
  std::int32_t version;
  const char* data;
};

struct FatbinHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t header_bytes;
  std::uint64_t body_bytes;
};

struct FatbinEntry {
  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t body_bytes;
};

std::string_view find_ptx(const FatbinWrapper& wrapper) {
  constexpr std::uint16_t PTX = 1;
  const auto* header = reinterpret_cast<const FatbinHeader*>(wrapper.data);
  const char* next = wrapper.data + header->header_bytes;
  for (const char* end = next + header->body_bytes; next < end;) {
    const auto* entry = reinterpret_cast<const FatbinEntry*>(next);
    next += entry->header_bytes;
    if (entry->kind == PTX) return {next, strnlen(next, entry->body_bytes)};
    next += entry->body_bytes;
  }
  return {};
}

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

struct Parameter {
  std::uint32_t offset;
  std::uint32_t size;
};

cudaError_t pack_arguments(const void* kernel, void** arguments, std::string& packed) {
  static std::mutex mutex;
  static auto& layouts = *new std::map<const void*, std::string>;
  const std::scoped_lock lock(mutex);
  if (!layouts.contains(kernel)) {
    const Answer answer = ask("a launch", Call::KernelLayout, {kernel});
    if (answer.error != cudaSuccess) return answer.error;
    layouts[kernel] = answer.payload;
  }
  const std::string& layout = layouts[kernel];
  for (std::size_t i = 0; i < layout.size() / sizeof(Parameter); ++i) {
    Parameter parameter{};
    std::memcpy(&parameter, &layout[i * sizeof parameter], sizeof parameter);
    packed.resize(parameter.offset);
    packed.append(static_cast<const char*>(arguments[i]), parameter.size);
  }
  return cudaSuccess;
}

cudaError_t launch(const void* kernel, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                   cudaStream_t stream, bool cooperative) {
  const std::optional<CallSite> site = std::exchange(chevrons, std::nullopt);
  std::string packed;
  if (const cudaError_t error = pack_arguments(kernel, arguments, packed); error != cudaSuccess) return error;
  return ask("a launch", Call::Launch,
             {kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z, shared_bytes, stream, cooperative},
             {.payload = packed, .site = site ? &*site : nullptr})
      .error;
}

std::uint64_t module_of(void** handle) { return *reinterpret_cast<std::uint64_t*>(handle); }

}  // namespace

extern "C" {

void** __cudaRegisterFatBinary(void* fatbin) {
  host::set_user_binary(fatbin);
  const Answer answer =
      ask("loading", Call::LoadModule, {}, {.payload = find_ptx(*static_cast<const FatbinWrapper*>(fatbin))});
  return reinterpret_cast<void**>(new std::uint64_t(answer.words[0]));
}

void __cudaRegisterFatBinaryEnd(void**) {}
char __cudaInitModule(void**) { return 1; }
void __cudaUnregisterFatBinary(void**) { ask("exit", Call::Exiting); }

void __cudaRegisterFunction(void** module, const char* host_address, char*, const char* name, int, uint3*, uint3*,
                            dim3*, dim3*, int*) {
  const CallSite nowhere;
  ask("loading", Call::RegisterKernel, {module_of(module), host_address}, {.payload = name, .site = &nowhere});
}

void __cudaRegisterVar(void** module, char* host_address, char*, const char* name, int, std::size_t, int, int) {
  ask("loading", Call::RegisterVariable, {module_of(module), host_address}, {.payload = name});
}

void __cudaRegisterManagedVar(void** module, void** pointer, char*, const char* name, int, std::size_t, int, int) {
  const Answer answer = ask("loading", Call::RegisterVariable, {module_of(module), pointer}, {.payload = name});
  if (answer.words[0] == 0) return;
  answer.into(pointer);
  map_shared(answer.words[0], answer.words[1], *pointer);
  // Host code names a managed variable by its address, not by that of the pointer to it.
  ask("loading", Call::RegisterVariable, {module_of(module), *pointer}, {.payload = name});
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
  for (unsigned i = 0; i < config->numAttrs; ++i) {
    const cudaLaunchAttribute& attribute = config->attrs[i];
    if (attribute.id == cudaLaunchAttributeCooperative) cooperative = attribute.val.cooperative != 0;
    if (attribute.id == cudaLaunchAttributeClusterDimension) unsupported("thread block clusters");
  }
  return launch(kernel, config->gridDim, config->blockDim, arguments, config->dynamicSmemBytes, config->stream,
                cooperative);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  const Answer answer = ask(__func__, Call::KernelAttributes, {kernel});
  if (answer.error != cudaSuccess) return answer.error;
  // Only the fields that every version of the struct has.
  attributes->sharedSizeBytes = answer.words[0];
  attributes->constSizeBytes = 0;
  attributes->localSizeBytes = answer.words[1];
  attributes->maxThreadsPerBlock = static_cast<int>(answer.words[2]);
  attributes->numRegs = static_cast<int>(answer.words[3]);
  attributes->ptxVersion = attributes->binaryVersion = 80;
  attributes->cacheModeCA = 0;
  attributes->maxDynamicSharedSizeBytes = static_cast<int>(answer.words[4]);
  attributes->preferredShmemCarveout = -1;
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return cudaSuccess;
  return ask(__func__, Call::SetSharedLimit, {kernel, value}).error;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads,
                                                          std::size_t shared_bytes) {
  return ask("cudaOccupancyMaxActiveBlocks", Call::Occupancy, {kernel, threads, shared_bytes}).into(blocks);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int threads,
                                                                   std::size_t shared_bytes, unsigned) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared_bytes);
}

}  // extern "C"
