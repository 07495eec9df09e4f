// fix_streams: measures how far each point is from the nearest mark, a chunk at a time. Find its three faults.
// The task and its hints: chapters/22-debugging/fix_streams.md
#include <cuda_runtime.h>

#include <algorithm>
#include <climits>
#include <initializer_list>

constexpr int THREADS = 256;
constexpr int CHUNKS = 16;
constexpr int SLOTS = 2;

// Room on the GPU for one chunk, and how far the chunk that is in it has got.
struct Slot {
  int* points;
  int* gaps;
  cudaEvent_t uploaded, measured, downloaded;
};

__global__ void measure(const int* points, const int* marks, int* gaps, int n, int m) {
  const int i = blockIdx.x * THREADS + threadIdx.x;
  if (i >= n) return;
  const int point = points[i];
  int gap = INT_MAX;
  for (int j = 0; j < m; ++j) gap = min(gap, abs(point - marks[j]));
  gaps[i] = gap;
}

extern "C" void solve(const int* host_points, const int* host_marks, int* host_gaps, int n, int m) {
  const int chunk = (n + CHUNKS - 1) / CHUNKS;
  int* marks;
  Slot slots[SLOTS];
  cudaMallocAsync(&marks, m * sizeof(int), 0);
  for (Slot& slot : slots) {
    cudaMallocAsync(&slot.points, chunk * sizeof(int), 0);
    cudaMallocAsync(&slot.gaps, chunk * sizeof(int), 0);
    for (cudaEvent_t* event : {&slot.uploaded, &slot.measured, &slot.downloaded}) {
      cudaEventCreateWithFlags(event, cudaEventDisableTiming);
    }
  }
  cudaStreamSynchronize(0);  // From here on, any stream may use that memory.

  cudaStream_t up, work, down;
  for (cudaStream_t* stream : {&up, &work, &down}) cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking);
  cudaMemcpyAsync(marks, host_marks, m * sizeof(int), cudaMemcpyHostToDevice);

  // To wait for an event that has never been recorded is to wait for nothing, so a slot's first chunk starts at once.
  for (int first = 0; first < n; first += chunk) {
    const int count = std::min(chunk, n - first);
    const Slot& slot = slots[first / chunk % SLOTS];

    cudaStreamWaitEvent(up, slot.measured);
    cudaMemcpyAsync(slot.points, host_points + first, count * sizeof(int), cudaMemcpyHostToDevice, up);
    cudaEventRecord(slot.uploaded, up);

    cudaStreamWaitEvent(work, slot.uploaded);
    measure<<<(count + THREADS - 1) / THREADS, THREADS, 0, work>>>(slot.points, marks, slot.gaps, count, m);
    cudaEventRecord(slot.measured, up);

    cudaStreamWaitEvent(down, slot.measured);
    cudaMemcpyAsync(host_gaps + first, slot.gaps, count * sizeof(int), cudaMemcpyDeviceToHost, down);
    cudaEventRecord(slot.downloaded, down);
  }
  cudaDeviceSynchronize();

  for (cudaStream_t stream : {up, work, down}) cudaStreamDestroy(stream);
  for (const Slot& slot : slots) {
    for (cudaEvent_t event : {slot.uploaded, slot.measured, slot.downloaded}) cudaEventDestroy(event);
    cudaFreeAsync(slot.points, 0);
    cudaFreeAsync(slot.gaps, 0);
  }
  cudaFreeAsync(marks, 0);
}
