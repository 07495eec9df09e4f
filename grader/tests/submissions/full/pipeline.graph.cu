// expect: goals
// A graph with a branch for each chunk, captured from streams that fork from one and join it again.
#include <algorithm>

constexpr int CHUNKS = 8;

__global__ void settle(float* x, int n, int rounds) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float value = x[i];
  for (int round = 0; round < rounds; ++round) value = value / 2 + 0.25f;
  x[i] = value;
}

extern "C" void solve(const float* host_in, float* host_out, int n, int rounds) {
  float* x;
  cudaMallocAsync(&x, n * sizeof(float), 0);
  cudaStream_t origin, branches[CHUNKS];
  cudaStreamCreate(&origin);
  for (cudaStream_t& branch : branches) cudaStreamCreate(&branch);
  cudaEvent_t fork, join;
  cudaEventCreate(&fork);
  cudaEventCreate(&join);

  cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal);
  cudaEventRecord(fork, origin);
  const int chunk = (n / CHUNKS / 32 + 1) * 32;
  for (int first = 0; first < n; first += chunk) {
    const int count = std::min(chunk, n - first);
    cudaStream_t branch = branches[first / chunk];
    cudaStreamWaitEvent(branch, fork);
    cudaMemcpyAsync(x + first, host_in + first, count * sizeof(float), cudaMemcpyHostToDevice, branch);
    settle<<<(count + 255) / 256, 256, 0, branch>>>(x + first, count, rounds);
    cudaMemcpyAsync(host_out + first, x + first, count * sizeof(float), cudaMemcpyDeviceToHost, branch);
    cudaEventRecord(join, branch);
    cudaStreamWaitEvent(origin, join);
  }
  cudaGraph_t graph;
  cudaStreamEndCapture(origin, &graph);

  cudaGraphExec_t ready;
  cudaGraphInstantiate(&ready, graph);
  cudaGraphLaunch(ready, 0);
  cudaFreeAsync(x, 0);
  cudaGraphExecDestroy(ready);
  cudaGraphDestroy(graph);
  for (cudaEvent_t event : {fork, join}) cudaEventDestroy(event);
  for (cudaStream_t branch : branches) cudaStreamDestroy(branch);
  cudaStreamDestroy(origin);
}
