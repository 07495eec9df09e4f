// One stream uploads, one computes and one downloads. Events pass each chunk from one to the next.
// variant: BLOCKS=1024 THREADS=256; sound
// variant: BLOCKS=256 THREADS=1; slow: idle lanes
// variant: BLOCKS=2 THREADS=128; slow: too few warps
#include <algorithm>

constexpr int BLOCKS = 1024;
constexpr int THREADS = 256;
constexpr int CHUNKS = 8;

__global__ void settle(float* x, int n, int rounds) {
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
    float value = x[i];
    for (int round = 0; round < rounds; ++round) value = value / 2 + 0.25f;
    x[i] = value;
  }
}

extern "C" void solve(const float* host_in, float* host_out, int n, int rounds) {
  cudaStream_t up, work, down;
  for (cudaStream_t* stream : {&up, &work, &down}) cudaStreamCreate(stream);
  cudaEvent_t done;
  cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
  const auto hand_over = [&](cudaStream_t from, cudaStream_t to) {
    cudaEventRecord(done, from);
    cudaStreamWaitEvent(to, done);
  };
  float* x;
  cudaMallocAsync(&x, n * sizeof(float), nullptr);
  const int chunk = (n / CHUNKS / 32 + 1) * 32;
  for (int first = 0; first < n; first += chunk) {
    const int count = std::min(chunk, n - first);
    cudaMemcpyAsync(x + first, host_in + first, count * sizeof(float), cudaMemcpyHostToDevice, up);
    hand_over(up, work);
    settle<<<std::min(BLOCKS, (count + THREADS - 1) / THREADS), THREADS, 0, work>>>(x + first, count, rounds);
    hand_over(work, down);
    cudaMemcpyAsync(host_out + first, x + first, count * sizeof(float), cudaMemcpyDeviceToHost, down);
  }
  hand_over(down, nullptr);  // A timer in the default stream then sees the end of the work.
  cudaFreeAsync(x, nullptr);
  cudaEventDestroy(done);
  for (cudaStream_t stream : {up, work, down}) cudaStreamDestroy(stream);
}
