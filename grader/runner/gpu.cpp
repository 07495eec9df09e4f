#include "runner/gpu.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <vector>

#include "emulator/runtime/stand_in/host.h"

namespace pmpp::runner {
namespace {

constexpr std::size_t CHUNK_BYTES = 4 << 20;

/// Every byte crosses the socket even after an error, so that both sides stay in step.
void transfer(CUdeviceptr address, std::size_t bytes, bool upload) {
  std::vector<char> chunk(std::min(bytes, CHUNK_BYTES));
  CUresult result = CUDA_SUCCESS;
  for (std::size_t done = 0; done < bytes; done += chunk.size()) {
    const std::size_t size = std::min(chunk.size(), bytes - done);
    if (upload) host::receive(chunk.data(), size);
    if (result == CUDA_SUCCESS) {
      result = upload ? PMPP_DRIVER(cuMemcpyHtoD)(address + done, chunk.data(), size)
                      : PMPP_DRIVER(cuMemcpyDtoH)(chunk.data(), address + done, size);
    }
    if (!upload) host::send(chunk.data(), size);
  }
  require(result);
}

}  // namespace

void* driver_function(const char* name) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr) throw GpuError("no NVIDIA driver is installed", Status::Failed);
  void* function = dlsym(driver, name);
  if (function == nullptr) throw GpuError(std::string("the NVIDIA driver lacks ") + name, Status::Failed);
  return function;
}

void require(CUresult result) {
  if (result == CUDA_SUCCESS) return;
  const char* text = nullptr;
  PMPP_DRIVER(cuGetErrorString)(result, &text);
  throw GpuError(text != nullptr ? text : "unknown error",
                 result == CUDA_ERROR_OUT_OF_MEMORY ? Status::OutOfMemory : Status::Failed);
}

CUdevice first_device() {
  require(PMPP_DRIVER(cuInit)(0));
  CUdevice device = 0;
  require(PMPP_DRIVER(cuDeviceGet)(&device, 0));
  return device;
}

void describe_gpu() {
  const CUdevice device = first_device();
  int version = 0;
  int major = 0;
  int minor = 0;
  std::array<char, 256> name{};
  require(PMPP_DRIVER(cuDriverGetVersion)(&version));
  require(PMPP_DRIVER(cuDeviceGetName)(name.data(), name.size() - 1, device));
  require(PMPP_DRIVER(cuDeviceGetAttribute)(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
  require(PMPP_DRIVER(cuDeviceGetAttribute)(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device));
  std::printf("driver %d\nname %s\ncapability %d\n", version, name.data(), 10 * major + minor);
}

void open_gpu() {
  CUcontext context = nullptr;
  require(PMPP_DRIVER(cuDevicePrimaryCtxRetain)(&context, first_device()));
  require(PMPP_DRIVER(cuCtxSetCurrent)(context));
}

std::uint64_t move_memory(const Instruction& instruction) {
  const auto& words = instruction.words;
  CUdeviceptr address = words[0];
  switch (instruction.action) {
    case Action::Allocate: require(PMPP_DRIVER(cuMemAlloc)(&address, words[0])); break;
    case Action::Free: require(PMPP_DRIVER(cuMemFree)(address)); break;
    case Action::Fill: require(PMPP_DRIVER(cuMemsetD8)(address, static_cast<unsigned char>(words[2]), words[1])); break;
    default: transfer(address, words[1], instruction.action == Action::Upload);
  }
  // A submission's own streams need not wait for the default one.
  require(PMPP_DRIVER(cuCtxSynchronize)());
  return address;
}

}  // namespace pmpp::runner
