// Drives the emulator through Driver alone, with no socket and no compiler, as two different GPUs.
#include <numeric>

#include "protocol/channel.h"
#include "tests/emulator/support/local_device.h"
#include "tests/support/harness.h"

namespace pmpp::test {
namespace {

using emulator::GpuModel;

const GpuModel WIDE;
const GpuModel NARROW = {.capability = 75,
                         .multiprocessors = 2,
                         .memory_bytes = 1 << 20,
                         .most_warps = 32,
                         .most_blocks = 16,
                         .shared_bytes = 64 << 10,
                         .block_threads = 512,
                         .reserved_shared_bytes = 0};

/// Reverses each block's part of an array of words through its 1 KiB of shared memory, if it has at most 256 threads.
const std::string REVERSE = kernel_around(R"(mov.u32 %r2, %ntid.x;
setp.gt.u32 %p0, %r2, 256;
@%p0 ret;
mad.lo.u32 %r3, %r1, %r2, %r0;
mul.wide.u32 %rd1, %r3, 4;
add.u64 %rd1, %rd0, %rd1;
ld.global.u32 %r4, [%rd1];
mov.u32 %r5, tile;
mad.lo.u32 %r6, %r0, 4, %r5;
st.shared.u32 [%r6], %r4;
bar.sync 0;
sub.u32 %r7, %r2, %r0;
mad.lo.u32 %r6, %r7, 4, %r5;
ld.shared.u32 %r4, [%r6+-4];
st.global.u32 [%rd1], %r4;
)");

/// A program's view of a device that has REVERSE loaded, with 32 registers for each thread.
class DrivenGpu {
 public:
  static constexpr KernelId KERNEL{1};
  static constexpr u64 WORDS = 128 * 256;

  explicit DrivenGpu(const GpuModel& gpu) : emulator_({.gpu = gpu, .registers = {{"test", 32}}}) {
    const ModuleId module = result_of(call::LoadModule{.bytes = REVERSE});
    result_of(call::RegisterKernel{.module = module, .kernel = KERNEL, .bytes = "test"});
    array_ = result_of(call::Allocate{.size = WORDS * sizeof(u32)}).address;
    result_of(call::Fill{.to = rows_at(array_)});
  }

  template <class Which>
  typename Which::Result result_of(const Which& call) {
    return ask(driver_, call, caller_).value();
  }

  cudaError_t error_of(const Call& call) { return driver_.carry_out(call, caller_).error; }

  cudaError_t launch(call::Launch launch) {
    launch.kernel = KERNEL;
    launch.bytes = bytes_of(array_);
    return error_of(launch);
  }

  std::vector<u32> reversed(std::vector<u32> words, u32 threads) {
    const auto on_host = reinterpret_cast<Address>(words.data());
    result_of(call::Copy{.to = array_, .to_pitch = rows_at(0).pitch, .from = rows_at(on_host)});
    CHECK(launch({.grid = {static_cast<u32>(WORDS / threads)}, .block = {threads}}) == cudaSuccess);
    result_of(call::Copy{.to = on_host, .to_pitch = rows_at(0).pitch, .from = rows_at(array_)});
    CHECK(emulator_.log().findings().empty());
    return words;
  }

 private:
  static Rows rows_at(Address address) { return {address, WORDS * sizeof(u32), WORDS * sizeof(u32)}; }

  LocalHost host_;
  Caller caller_{host_, "the test"};
  emulator::Emulator emulator_;
  Driver& driver_ = emulator_;
  Address array_ = 0;
};

struct TwoGpus {
  DrivenGpu wide{WIDE};
  DrivenGpu narrow{NARROW};
};

}  // namespace

TEST_SUITE_BEGIN("unit");

TEST_CASE_FIXTURE(TwoGpus, "a driver describes the GPU of its model") {
  const std::tuple<cudaDeviceAttr, s64, s64> attributes[] = {
      {cudaDevAttrComputeCapabilityMajor, 8, 7},
      {cudaDevAttrComputeCapabilityMinor, 0, 5},
      {cudaDevAttrMultiProcessorCount, 16, 2},
      {cudaDevAttrMaxThreadsPerBlock, 1024, 512},
      {cudaDevAttrMaxThreadsPerMultiProcessor, 2048, 1024},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, 163 << 10, 64 << 10},
      {cudaDevAttrWarpSize, 32, 32}};
  for (const auto& [which, of_wide, of_narrow] : attributes) {
    CHECK(wide.result_of(call::DeviceAttribute{.attribute = which}) == of_wide);
    CHECK(narrow.result_of(call::DeviceAttribute{.attribute = which}) == of_narrow);
  }
  CHECK(wide.result_of(call::DescribeMemory()).total == u64{2} << 30);
  CHECK(narrow.result_of(call::DescribeMemory()).free == (1 << 20) - DrivenGpu::WORDS * sizeof(u32));
  CHECK(wide.result_of(call::DescribeKernel{.kernel = DrivenGpu::KERNEL}).most_threads == 1024);
  CHECK(narrow.result_of(call::DescribeKernel{.kernel = DrivenGpu::KERNEL}).most_threads == 512);
}

TEST_CASE_FIXTURE(TwoGpus,
                  "one model refuses the block, the shared memory, the grid and the array that another takes") {
  CHECK(wide.launch({.block = {1024}}) == cudaSuccess);
  CHECK(narrow.launch({.block = {1024}}) == cudaErrorInvalidValue);
  CHECK(narrow.launch({.block = {512}}) == cudaSuccess);

  constexpr int SHARED = 100 << 10;
  const call::SetKernelAttribute opt_in{
      .kernel = DrivenGpu::KERNEL, .attribute = cudaFuncAttributeMaxDynamicSharedMemorySize, .value = SHARED};
  CHECK(wide.launch({.shared_bytes = SHARED}) == cudaErrorInvalidValue);
  CHECK(wide.error_of(opt_in) == cudaSuccess);
  CHECK(wide.launch({.shared_bytes = SHARED}) == cudaSuccess);
  CHECK(narrow.error_of(opt_in) == cudaErrorInvalidValue);
  CHECK(narrow.launch({.shared_bytes = SHARED}) == cudaErrorInvalidValue);

  CHECK(wide.launch({.grid = {9}, .block = {256}, .cooperative = true}) == cudaSuccess);
  CHECK(narrow.launch({.grid = {9}, .block = {256}, .cooperative = true}) == cudaErrorCooperativeLaunchTooLarge);
  CHECK(narrow.launch({.grid = {8}, .block = {256}, .cooperative = true}) == cudaSuccess);

  CHECK(wide.error_of(call::Allocate{.size = 1 << 20}) == cudaSuccess);
  CHECK(narrow.error_of(call::Allocate{.size = 1 << 20}) == cudaErrorMemoryAllocation);
}

TEST_CASE_FIXTURE(TwoGpus, "occupancy is bound by each model's own blocks, warps and shared memory") {
  const struct {
    u64 threads;
    u64 shared_bytes;
    s64 on_wide;
    s64 on_narrow;
  } rows[] = {{32, 0, 32, 16}, {256, 0, 8, 4}, {32, 19 << 10, 7, 3}, {1024, 0, 2, 0}};
  for (const auto& row : rows) {
    const call::Occupancy asked{.kernel = DrivenGpu::KERNEL, .threads = row.threads, .shared_bytes = row.shared_bytes};
    CHECK(wide.result_of(asked) == row.on_wide);
    CHECK(narrow.result_of(asked) == row.on_narrow);
  }
}

TEST_CASE_FIXTURE(TwoGpus, "both models compute the same, though one holds far fewer blocks at once") {
  std::vector<u32> words(DrivenGpu::WORDS);
  std::iota(words.begin(), words.end(), 1);
  for (const u32 threads : {32, 256}) {
    std::vector<u32> expected = words;
    for (auto first = expected.begin(); first != expected.end(); first += threads) std::reverse(first, first + threads);
    CHECK((wide.reversed(words, threads) == expected));
    CHECK((narrow.reversed(words, threads) == expected));
  }
}

TEST_SUITE_END();

}  // namespace pmpp::test
