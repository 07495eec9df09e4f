// fix_streams, mended: each piece of work waits for what fills its input, and for what last used its output.
#include <cuda_runtime.h>

#include <algorithm>
#include <initializer_list>

constexpr int THREADS = 256;
constexpr int CHUNKS = 16;
constexpr int SLOTS = 2;

// Room on the GPU for one chunk, and how far the chunk that is in it has got.
struct Slot {
  int* codes;
  float* values;
  cudaEvent_t uploaded, decoded, downloaded;
};

__global__ void decode(const int* codes, const float* table, float* values, int n) {
  const int i = blockIdx.x * THREADS + threadIdx.x;
  if (i < n) values[i] = table[codes[i]];
}

extern "C" void solve(const int* host_codes, const float* host_table, float* host_out, int n, int entries) {
  const int chunk = (n + CHUNKS - 1) / CHUNKS;
  float* table;
  Slot slots[SLOTS];
  cudaMallocAsync(&table, entries * sizeof(float), 0);
  for (Slot& slot : slots) {
    cudaMallocAsync(&slot.codes, chunk * sizeof(int), 0);
    cudaMallocAsync(&slot.values, chunk * sizeof(float), 0);
    for (cudaEvent_t* event : {&slot.uploaded, &slot.decoded, &slot.downloaded}) {
      cudaEventCreateWithFlags(event, cudaEventDisableTiming);
    }
  }
  cudaStreamSynchronize(0);  // From here on, any stream may use that memory.

  cudaStream_t up, work, down;
  for (cudaStream_t* stream : {&up, &work, &down}) cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking);
  cudaMemcpyAsync(table, host_table, entries * sizeof(float), cudaMemcpyHostToDevice, up);

  // To wait for an event that has never been recorded is to wait for nothing, so a slot's first chunk starts at once.
  for (int first = 0; first < n; first += chunk) {
    const int count = std::min(chunk, n - first);
    const Slot& slot = slots[first / chunk % SLOTS];

    cudaStreamWaitEvent(up, slot.decoded);
    cudaMemcpyAsync(slot.codes, host_codes + first, count * sizeof(int), cudaMemcpyHostToDevice, up);
    cudaEventRecord(slot.uploaded, up);

    cudaStreamWaitEvent(work, slot.uploaded);
    cudaStreamWaitEvent(work, slot.downloaded);  // The slot's last values must leave before these replace them.
    decode<<<(count + THREADS - 1) / THREADS, THREADS, 0, work>>>(slot.codes, table, slot.values, count);
    cudaEventRecord(slot.decoded, work);

    cudaStreamWaitEvent(down, slot.decoded);
    cudaMemcpyAsync(host_out + first, slot.values, count * sizeof(float), cudaMemcpyDeviceToHost, down);
    cudaEventRecord(slot.downloaded, down);
  }
  cudaDeviceSynchronize();

  for (cudaStream_t stream : {up, work, down}) cudaStreamDestroy(stream);
  for (const Slot& slot : slots) {
    for (cudaEvent_t event : {slot.uploaded, slot.decoded, slot.downloaded}) cudaEventDestroy(event);
    cudaFreeAsync(slot.codes, 0);
    cudaFreeAsync(slot.values, 0);
  }
  cudaFreeAsync(table, 0);
}
