// Right programs, one for each first argument. A second argument puts one mistake into it. A mark, on the line at fault
// or just above it, has the program's name, the finding's kind, and words that the finding must have.
#include <cstdio>
#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "sequences/sequence.cuh"

constexpr cudaMemcpyKind UP = cudaMemcpyHostToDevice, DOWN = cudaMemcpyDeviceToHost;
bool wrong = false;
int exported[60];

__global__ void copy(int* to, const int* from) { to[threadIdx.x] = from[threadIdx.x]; }

void wait_unless_wrong() {
  if (!wrong) cudaDeviceSynchronize();
}

void refills_pinned() {
  int *stage, *d = on_device();
  cudaMallocHost(&stage, 64 * sizeof(int));
  cudaMemcpyAsync(d, stage, 256, UP);
  const int seen = stage[9];
  wait_unless_wrong();
  stage[9] = seen + 1;  // <- refills-pinned: race: changes stage[9] while cudaMemcpyAsync
}

void refills_the_other_half() {
  int *stage = pinned(), *d = on_device();
  cudaMemcpyAsync(d, stage, 128, UP);
  for (int i = 63; i >= (wrong ? 31 : 32); --i) stage[i] = 1;  // <- other-half: race: may still be reading
}

void reads_a_file_into_the_other_half() {
  char* stage;
  cudaMallocHost(&stage, 40000);
  cudaMemcpyAsync(on_device(5000), stage, 20000, UP);
  FILE* zeros = fopen("/dev/zero", "r");
  if (fread(stage + (wrong ? 0 : 20000), 1, 20000, zeros) != 20000) abort();  // <- file: race: may still be reading
}

void refills_registered() {
  std::vector<int> host(5000);
  cudaHostRegister(host.data(), 20000, 0);
  cudaMemcpyAsync(on_device(5000), host.data(), 20000, UP);
  wait_unless_wrong();
  host[2500] = 1;  // <- registered: race: byte 10000 of host
  cudaHostUnregister(host.data());
}

void refills_the_stack() {
  int host[8] = {}, *d = on_device();
  cudaHostRegister(host, sizeof host, 0);
  cudaMemcpyAsync(d, host, sizeof host, UP);
  wait_unless_wrong();
  host[3] = 1;
  cudaHostUnregister(host);  // <- registered-stack: race: changed it by here
}

void refills_managed() {
  int *first, *second;
  cudaMallocManaged(&first, 256), cudaMallocManaged(&second, 256);
  memset(second, 0, 256);
  copy<<<1, 64>>>(first, second);
  wait_unless_wrong();
  second[5] = 1;  // <- managed: race: changes second[5] while copy
}

__global__ void test(const int* values) {
  if (values[threadIdx.x] == 7) __nanosleep(1);  // <- half-set: uninitialized: does not clear
}

void sets_half_of_managed() {
  int* values;
  cudaMallocManaged(&values, 256);
  memset(values, 0, wrong ? 64 : 256);
  test<<<1, 64>>>(values);
}

void asks_once() {
  int* values = managed();
  set<<<1, 1>>>(values, 1);
  while (cudaStreamQuery(nullptr) == cudaErrorNotReady && !wrong) continue;
  printf("%d\n", *values);  // <- asks-once: race: may still be writing
}

void takes_a_host_function_for_a_wait() {
  int* values = managed();
  set<<<1, 1>>>(values, 1);
  cudaLaunchHostFunc(nullptr, [](void*) {}, nullptr);
  wait_unless_wrong();
  printf("%d\n", *values);  // <- host-function: race: may still be writing
}

// The function cannot end until the work behind it has been queued.
void holds_a_host_function_up() {
  static std::mutex mutex;
  int *host = pinned(), *d = on_device();
  const auto fill = [](void* to) {
    const std::lock_guard<std::mutex> lock(mutex);
    *static_cast<int*>(to) = 4;
    if (wrong) cudaDeviceSynchronize();  // <- held-up: api-error: may not call
  };
  mutex.lock();
  cudaLaunchHostFunc(nullptr, fill, host);
  cudaMemcpyAsync(d, host, 4, UP);
  add<<<1, 1>>>(d, 1);
  mutex.unlock();
  cudaMemcpy(host, d, 4, DOWN);
  if (*host != 5) abort();
}

void times_too_soon() {
  cudaEvent_t start = new_event(), stop = new_event();
  float milliseconds = 0;
  cudaEventRecord(start);
  cudaDeviceSynchronize();
  cudaEventRecord(stop);
  wait_unless_wrong();
  cudaEventElapsedTime(&milliseconds, start, stop);  // <- elapsed: warning api-error: cudaEventSynchronize
}

__global__ void greet() { printf("hello\n"); }

void loses_what_is_printed() {
  greet<<<1, 1>>>();  // <- lost: api-error: hello
  if (wrong) exit(0);
}

void uploads(size_t bytes) {
  const std::vector<char> host(bytes);
  int *d = on_device(bytes), *out = on_device();
  // <- small-upload: warning race: may return before
  // <- large-upload: race: may return before
  cudaMemcpy(d, host.data(), bytes, UP);
  copy<<<1, 1, 0, new_stream(wrong ? cudaStreamNonBlocking : 0)>>>(out, d);
}

void uses_a_pool_too_soon() {
  int* d;
  cudaStream_t own = new_stream();
  cudaMallocAsync(&d, 256, own);  // <- pool: race: allocates
  set<<<1, 1, 0, wrong ? new_stream() : own>>>(d, 1);
}

void frees_a_pool_too_soon() {
  int* d;
  cudaMallocAsync(&d, 256, nullptr);
  set<<<1, 1>>>(d, 1);
  wait_unless_wrong();
  cudaFree(d);  // <- pool-free: race: does not wait
}

void uses_two_threads_streams() {
  int* d = on_device();
  cudaMemsetAsync(d, 0, 4, cudaStreamPerThread);  // <- per-thread: race: nothing orders
  const auto more = [&] { set<<<1, 1, 0, cudaStreamPerThread>>>(d, 2); };
  wrong ? std::thread(more).join() : more();
}

void overlaps() {
  int* d = on_device();
  cudaMemcpy(d + (wrong ? 31 : 32), d, 128, cudaMemcpyDeviceToDevice);  // <- overlap: race: overlap
}

void overruns(int* host, size_t too_many) {
  // <- heap: out-of-bounds: only 240 are left of a block
  // <- variable: out-of-bounds: only 240 are left of a variable
  // <- stack: out-of-bounds: local variables
  cudaMemcpy(host, on_device(1024), wrong ? too_many : 240, DOWN);
}

void overruns_the_stack() {
  int host[60];
  overruns(host, 960);
}

void uses_another_device() {
  int* d = on_device();
  cudaSetDevice(1);
  if (!wrong) cudaDeviceEnablePeerAccess(0, 0);
  set<<<1, 1>>>(d, 1);  // <- peer: out-of-bounds: runs on device 1
}

void waits_for_another_device() {
  int* values = managed();
  set<<<1, 1>>>(values, 1);
  if (wrong) cudaSetDevice(1);
  cudaDeviceSynchronize();
  printf("%d\n", *values);  // <- other-device: race: may still be writing
  cudaSetDevice(0);
}

__device__ int of_each_device = 3;

void uses_another_devices_stream() {
  cudaStream_t first = new_stream();
  int value = 4;
  cudaMemcpyToSymbol(of_each_device, &value, 4);
  cudaSetDevice(1);
  cudaMemcpyFromSymbol(&value, of_each_device, 4);
  if (value != 3) abort();
  nothing<<<1, 1, 0, wrong ? first : new_stream()>>>();  // <- foreign-stream: warning api-error: belongs to device 0
}

void forgets_an_edge() {
  int* d = on_device();
  cudaGraph_t graph;
  cudaGraphExec_t instance;
  cudaGraphNode_t first, second;
  const cudaMemsetParams fill{d, 0, 0, 4, 1, 1};
  cudaGraphCreate(&graph, 0);
  cudaGraphAddMemsetNode(&first, graph, nullptr, 0, &fill);
  cudaGraphAddMemsetNode(&second, graph, &first, wrong ? 0 : 1, &fill);  // <- edge: race: branches of a graph
  cudaGraphInstantiate(&instance, graph, 0);
  cudaGraphLaunch(instance, nullptr);
}

// The last launches of each loop are not run, and must have their effects and their races all the same.
void repeats() {
  int *sum = managed(), *d = on_device();
  for (int round = 0; round < 20; ++round) {
    add<<<1, 64>>>(d, 1);
    cudaDeviceSynchronize();
  }
  for (int round = 0; round < 20; ++round) {
    cudaDeviceSynchronize();
    cudaMemsetAsync(d + 1, 0, 4);
    add<<<1, 1>>>(d + 1, 5);
    copy<<<1, 2>>>(sum, d);
  }
  wait_unless_wrong();
  if (sum[0] != 20 || sum[1] != 5) abort();  // <- repeated: race: while copy may still
}

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> programs = {{"refills-pinned", refills_pinned},
                                                      {"other-half", refills_the_other_half},
                                                      {"file", reads_a_file_into_the_other_half},
                                                      {"registered", refills_registered},
                                                      {"registered-stack", refills_the_stack},
                                                      {"managed", refills_managed},
                                                      {"half-set", sets_half_of_managed},
                                                      {"asks-once", asks_once},
                                                      {"host-function", takes_a_host_function_for_a_wait},
                                                      {"held-up", holds_a_host_function_up},
                                                      {"elapsed", times_too_soon},
                                                      {"lost", loses_what_is_printed},
                                                      {"small-upload", [] { uploads(64 << 10); }},
                                                      {"large-upload", [] { uploads(1 << 20); }},
                                                      {"pool", uses_a_pool_too_soon},
                                                      {"pool-free", frees_a_pool_too_soon},
                                                      {"per-thread", uses_two_threads_streams},
                                                      {"overlap", overlaps},
                                                      {"heap", [] { overruns(new int[60], 244); }},
                                                      {"variable", [] { overruns(exported, 244); }},
                                                      {"stack", overruns_the_stack},
                                                      {"peer", uses_another_device},
                                                      {"other-device", waits_for_another_device},
                                                      {"foreign-stream", uses_another_devices_stream},
                                                      {"edge", forgets_an_edge},
                                                      {"repeated", repeats}};
  if (freopen("/dev/null", "w", stdout) == nullptr) return 1;
  wrong = argc > 2;
  programs.at(argv[1])();
  cudaDeviceSynchronize();
}
