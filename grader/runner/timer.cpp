#include "runner/timer.h"

#include <algorithm>
#include <chrono>
#include <cstdio>

namespace pmpp::runner {
namespace {

constexpr unsigned THREADS = 256;
constexpr std::uint64_t FLUSHED_CACHES = 4;
/// Flushing this often also brings an idle GPU's clocks up.
constexpr int FLUSHES = 100;
/// While the GPU waits this long, the host queues all that is to be timed.
constexpr std::uint64_t HEAD_START_NANOSECONDS = 1'000'000;
/// Asking an idle GPU whether it is done takes less than this.
constexpr std::chrono::microseconds IDLE_ANSWER{50};
constexpr std::uint64_t MULTIPLY_ADD_ROUNDS = 1 << 12;
constexpr int MULTIPLY_ADDS_PER_ROUND = 128;

/// Each kernel takes a buffer and a count. The flush only reads, since written lines would have to be sent to memory
/// during the timed work.
std::string timer_ptx() {
  const auto kernel = [](const std::string& name, const std::string& body) {
    return ".visible .entry " + name + "(.param .u64 buffer, .param .u64 count) {\n" +
           ".reg .pred p; .reg .b32 r<2>; .reg .f32 f<8>; .reg .b64 at, n, t<2>;\n"
           "ld.param.u64 at, [buffer]; ld.param.u64 n, [count];\n" +
           body + "ret; }\n";
  };
  std::string chains;
  std::string round;
  std::string total;
  for (int i = 0; i < MULTIPLY_ADDS_PER_ROUND; ++i) {
    const std::string f = "f" + std::to_string(i % 8);
    if (i < 8) chains.append("ld.volatile.global.f32 ").append(f).append(", [at];\n");
    if (i < 8) total.append("add.f32 f0, f0, ").append(f).append(";\n");
    round.append("fma.rn.f32 ").append(f).append(", ").append(f).append(", ").append(f).append(", 0f3E000000;\n");
  }
  return ".version 7.0\n.target sm_52\n.address_size 64\n" +
         kernel("flush",
                "mov.u32 r0, %ctaid.x; mov.u32 r1, %tid.x; mad.lo.u32 r0, r0, 256, r1; mad.wide.u32 at, r0, 16, at;\n"
                "ld.global.v4.f32 {f0, f1, f2, f3}, [at]; add.f32 f0, f0, f1; add.f32 f2, f2, f3;\n"
                "setp.lt.f32 p, f0, f2; @p st.global.f32 [at], f0;\n") +
         kernel("pause",
                "mov.u64 t0, %globaltimer;\n"
                "again: mov.u64 t1, %globaltimer; sub.u64 t1, t1, t0; setp.lt.u64 p, t1, n; @p bra again;\n") +
         kernel("multiply_add", chains + "again:\n" + round + "sub.u64 n, n, 1; setp.ne.u64 p, n, 0; @p bra again;\n" +
                                    total + "setp.lt.f32 p, f0, 0f00000000; @p st.global.f32 [at], f0;\n");
}

std::uint64_t attribute(CUdevice_attribute which) {
  int value = 0;
  require(PMPP_DRIVER(cuDeviceGetAttribute)(&value, which, first_device()));
  return value;
}

/// Scratch memory from cudaMallocAsync then stays in its pool, as it would in a program that calls `solve` in a loop.
void keep_freed_scratch_memory() {
  if (attribute(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) == 0) return;
  CUmemoryPool pool = nullptr;
  cuuint64_t never = UINT64_MAX;
  require(PMPP_DRIVER(cuDeviceGetDefaultMemPool)(&pool, first_device()));
  require(PMPP_DRIVER(cuMemPoolSetAttribute)(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &never));
}

}  // namespace

Timer::Timer() : cache_bytes_(attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)) {
  require(PMPP_DRIVER(cuModuleLoadData)(&kernels_, timer_ptx().c_str()));
  require(PMPP_DRIVER(cuEventCreate)(&start_, CU_EVENT_DEFAULT));
  require(PMPP_DRIVER(cuEventCreate)(&stop_, CU_EVENT_DEFAULT));
  require(PMPP_DRIVER(cuMemAlloc)(&flush_buffer_, FLUSHED_CACHES * cache_bytes_));
  require(PMPP_DRIVER(cuMemsetD8)(flush_buffer_, 0, FLUSHED_CACHES * cache_bytes_));
  keep_freed_scratch_memory();
}

void Timer::launch(const char* kernel, unsigned blocks, std::uint64_t count) const {
  CUfunction function = nullptr;
  CUdeviceptr buffer = flush_buffer_;
  std::array<void*, 2> arguments = {&buffer, &count};
  require(PMPP_DRIVER(cuModuleGetFunction)(&function, kernels_, kernel));
  require(PMPP_DRIVER(cuLaunchKernel)(function, blocks, 1, 1, THREADS, 1, 1, 0, nullptr, arguments.data(), nullptr));
}

std::uint64_t Timer::time(const std::function<void()>& queue) {
  // Lines that an earlier call pinned would survive the flush. A GPU that cannot pin any refuses this.
  PMPP_DRIVER(cuCtxResetPersistingL2Cache)();
  const auto synchronise = PMPP_DRIVER(cuCtxSynchronize);
  for (int i = 0; i < FLUSHES; ++i) launch("flush", FLUSHED_CACHES * cache_bytes_ / 16 / THREADS, 0);
  launch("pause", 1, HEAD_START_NANOSECONDS);
  require(PMPP_DRIVER(cuEventRecord)(start_, nullptr));
  queue();
  require(PMPP_DRIVER(cuEventRecord)(stop_, nullptr));
  require(PMPP_DRIVER(cuEventSynchronize)(stop_));

  const auto stopped = std::chrono::steady_clock::now();
  require(synchronise());
  const std::chrono::nanoseconds late = std::chrono::steady_clock::now() - stopped;
  float milliseconds = 0;
  require(PMPP_DRIVER(cuEventElapsedTime)(&milliseconds, start_, stop_));
  // Work that was still running when the clock stopped counts too.
  return static_cast<std::uint64_t>(1e6 * milliseconds) + (late > IDLE_ANSWER ? late.count() : 0);
}

void Timer::print_ceilings() {
  const auto best_rate = [&](std::uint64_t amount, const std::function<void()>& queue) {
    return 1e9 * static_cast<double>(amount) / static_cast<double>(std::min({time(queue), time(queue), time(queue)}));
  };
  std::size_t free = 0;
  std::size_t total = 0;
  require(PMPP_DRIVER(cuMemGetInfo)(&free, &total));
  const std::size_t bytes = std::min<std::size_t>(free / 4, std::size_t{1} << 30) / 4096 * 4096;
  CUdeviceptr both = 0;
  require(PMPP_DRIVER(cuMemAlloc)(&both, 2 * bytes));
  const double copy =
      best_rate(2 * bytes, [&] { require(PMPP_DRIVER(cuMemcpyDtoDAsync)(both + bytes, both, bytes, nullptr)); });
  require(PMPP_DRIVER(cuMemFree)(both));

  const unsigned blocks = 32 * attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  const double operations = best_rate(2 * MULTIPLY_ADD_ROUNDS * MULTIPLY_ADDS_PER_ROUND * blocks * THREADS,
                                      [&] { launch("multiply_add", blocks, MULTIPLY_ADD_ROUNDS); });
  // Two transfers in each cycle of a clock that is given in kHz, on a bus whose width is given in bits.
  const std::uint64_t bus = 2000 * attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) *
                            attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8;
  std::printf("copy %.0f\nbus %lu\ncache %lu\noperations %.0f\n", copy, bus, cache_bytes_, operations);
}

}  // namespace pmpp::runner
