/// @file
/// Times work on the GPU's own clock, from a cold L2 cache and with launch latency kept out.
#pragma once

#include <functional>

#include "runner/gpu.h"

namespace pmpp::runner {

/// It lives as long as the process. Every call throws GpuError if the driver refuses.
class Timer {
 public:
  Timer();

  /// How many nanoseconds the work that `queue` starts takes. Its streams must be ones that the default stream waits
  /// for.
  std::uint64_t time(const std::function<void()>& queue);

  /// Prints lines of `key value`: the bytes a second of a copy and of the memory bus, the cache's bytes, and the float
  /// operations a second of a loop of multiply-adds.
  void print_ceilings();

 private:
  void launch(const char* kernel, unsigned blocks, std::uint64_t count) const;

  CUmodule kernels_ = nullptr;
  CUevent start_ = nullptr;
  CUevent stop_ = nullptr;
  CUdeviceptr flush_buffer_ = 0;
  std::uint64_t cache_bytes_ = 0;
};

}  // namespace pmpp::runner
