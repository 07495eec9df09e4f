// Programs as people build them and stop them.
#include <sys/wait.h>

#include <csignal>

#include "judge/compile/nvcc_options.h"
#include "tests/support/harness.h"

namespace pmpp::test {
namespace {

/// With an argument, its kernel goes out of bounds on line 5.
constexpr const char* KERNEL = R"(#include <nvToolsExt.h>
#include <cstdio>
__device__ int twice(int value);
__global__ void fill(int* values, int shift) {
  values[threadIdx.x + shift] = twice(threadIdx.x);
}
void run(int* values, int shift) {
  nvtxRangePushA("fill");
  fill<<<1, 8>>>(values, shift);
  nvtxRangePop();
})";
constexpr const char* MAIN = R"(#include <cuda_runtime.h>
#include <cstdio>
void run(int* values, int shift);
int main(int argc, char**) {
  int *values, last = 0;
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  cudaMalloc((void**)&values, 32);
  run(values, argc - 1);
  cudaMemcpy(&last, values + 7, 4, cudaMemcpyDeviceToHost);
  printf("%d on %s\n", last, device.name);
  return cudaFree(values);
})";

Finished shell(const TemporaryFolder& folder, const std::string& script) {
  return run_command({{"/bin/sh", "-c", script, pmpp_program()}, folder.path()}, Seconds(600));
}

void write_project(const TemporaryFolder& folder) {
  write_file(folder.path() / "kernel.cu", KERNEL);
  write_file(folder.path() / "twice.cu", "__device__ int twice(int value) { return 2 * value; }\n");
  write_file(folder.path() / "main.cpp", MAIN);
}

}  // namespace

TEST_CASE("a CMake project that was written for a GPU builds with pmpp's nvcc, and runs on the emulator") {
  const TemporaryFolder folder;
  write_project(folder);
  write_file(folder.path() / "CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(fill CXX CUDA)
find_package(CUDAToolkit REQUIRED)
add_executable(fill main.cpp kernel.cu twice.cu)
set_target_properties(fill PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES "61;89")
target_include_directories(fill PRIVATE ${CUDAToolkit_INCLUDE_DIRS}))");
  const Finished built =
      shell(folder, R"(PATH=$("$0" nvcc --print-path):$PATH; cmake -B b -G Ninja && cmake --build b)");
  REQUIRE_MESSAGE(built.status == 0, built.output);
  const Finished right = shell(folder, "b/fill");
  CHECK(right.status == 0);
  CHECK_MESSAGE(right.output.starts_with("14 on pmpp emulator\n"), right.output);
  const Finished wrong = shell(folder, "b/fill astray");
  CHECK(WEXITSTATUS(wrong.status) == 1);
  CHECK_MESSAGE(contains(wrong.output, "kernel.cu:5  thread 7 of block 0 writes"), wrong.output);
}

TEST_CASE("run takes nvcc's options, and refuses what it has not built") {
  const TemporaryFolder folder;
  write_file(folder.path() / "a.cu", R"(#include <cstdio>
__global__ void set(int* p) { *p = threadIdx.x; }
int main() {
  int* p;
  cudaMalloc(&p, 4);
  cudaStream_t other;
  cudaStreamCreate(&other);
  set<<<1, 1>>>(p);
  set<<<1, 1, 0, other>>>(p + 0);
  cudaMemsetAsync(p, 1, 4, other);
  printf("%ld %d\n", __cplusplus, __OPTIMIZE__);
})");
  const Finished run =
      shell(folder, R"("$0" run -O3 -std c++20 -arch=sm_52 -rdc=true a.cu -lm -lcudart -Xptxas -v -o a \
      --default-stream per-thread)");
  CHECK_MESSAGE(run.output.starts_with("202002 1\n"), run.output);
  CHECK_MESSAGE(contains(run.output, "on streams that nothing orders"), run.output);
  CHECK(WEXITSTATUS(shell(folder, R"("$0" run a.cu --timout 5)").status) == 2);
  CHECK(contains(shell(folder, R"("$0" run /bin/true)").output, "pmpp nvcc has not built"));
}

TEST_CASE("a time-out and Ctrl-C keep what the program has printed, and say where it was") {
  const TemporaryFolder folder;
  write_file(folder.path() / "a.cu", R"(#include <cstdio>
__global__ void quick() {}
__global__ void slow(volatile long* count) { for (printf("from the kernel\n"); ++*count != 0;) {} }
int main(int argc, char**) {
  long* count;
  cudaMalloc(&count, 8);
  cudaMemset(count, 0, 8);
  printf("from the host\n");
  fclose(fopen("started", "w"));
  quick<<<1, 1>>>();
  for (volatile bool spins = argc > 1; spins;) {}
  slow<<<1, 1>>>(count);
})");
  const Finished in_kernel = shell(folder, R"("$0" run a.cu --timeout 2)");
  CHECK_MESSAGE(in_kernel.output.starts_with("from the host\nfrom the kernel\n"), in_kernel.output);
  CHECK(contains(in_kernel.output, "in launch 2, of kernel slow, at block 1 of 1"));
  const Finished in_host = shell(folder, R"("$0" run a.cu --timeout 1 -- spin)");
  CHECK_MESSAGE((contains(in_host.output, "in host code, after 1 launch") && contains(in_host.output, "a.cu:11")),
                in_host.output);
  const Finished stopped =
      shell(folder, R"(rm started; (until [ -e started ]; do sleep 0.1; done; sleep 1; kill -INT $$) &
      exec "$0" run a.cu)");
  CHECK(WEXITSTATUS(stopped.status) == 128 + SIGINT);
  CHECK_MESSAGE((stopped.output.starts_with("from the host\n") && contains(stopped.output, "of kernel slow")),
                stopped.output);
}

TEST_CASE("nvcc's options are told apart in each way that they can be spelt") {
  const std::vector<NvccOption> options =
      parse_nvcc_options({"-lineinfo", "-lcublas", "-l", "m", "--generate-code=arch=compute_75,code=sm_75", "-O2",
                          "-odir", "x", "a.cu", "-Xptxas", "-O3"});
  std::string read;
  for (const NvccOption& option : options) read += option.name + " " + option.value + "|";
  CHECK(read == "-lineinfo |-l cublas|-l m|-gencode arch=compute_75,code=sm_75|-O 2|-odir x| |-Xptxas -O3|");
}

}  // namespace pmpp::test
