// Two arrays move on independently and are then added. The step is captured as a graph, and launched ten times.
#include <cuda_runtime.h>

#include <cstdio>

constexpr int N = 256;
constexpr int STEPS = 10;

__global__ void advance(int* x, int by) { x[threadIdx.x] += by; }

__global__ void add(const int* a, const int* b, int* total) { total[threadIdx.x] += a[threadIdx.x] + b[threadIdx.x]; }

int main() {
  int* a;
  cudaMalloc(&a, 3 * N * sizeof(int));
  cudaMemset(a, 0, 3 * N * sizeof(int));
  int *b = a + N, *total = b + N;
  cudaStream_t trunk, side;
  cudaStreamCreate(&trunk);
  cudaStreamCreate(&side);
  cudaEvent_t forked, side_done;
  cudaEventCreateWithFlags(&forked, cudaEventDisableTiming);
  cudaEventCreateWithFlags(&side_done, cudaEventDisableTiming);

  const auto queue_step = [&] {
    cudaEventRecord(forked, trunk);
    cudaStreamWaitEvent(side, forked);  // The last step's add must have read b.
    advance<<<1, N, 0, trunk>>>(a, 1);
    advance<<<1, N, 0, side>>>(b, 2);
    cudaEventRecord(side_done, side);
    cudaStreamWaitEvent(trunk, side_done);  // This step's add must not read b too early.
    add<<<1, N, 0, trunk>>>(a, b, total);
  };

  cudaGraph_t graph;
  cudaStreamBeginCapture(trunk, cudaStreamCaptureModeGlobal);
  queue_step();
  cudaStreamEndCapture(trunk, &graph);

  cudaGraphExec_t ready;
  cudaGraphInstantiate(&ready, graph);
  for (int step = 0; step < STEPS; ++step) cudaGraphLaunch(ready, trunk);

  size_t nodes;
  cudaGraphGetNodes(graph, nullptr, &nodes);
  int first;
  cudaMemcpy(&first, total, sizeof first, cudaMemcpyDeviceToHost);
  std::printf("%zu nodes, %d launches, total %d\n", nodes, STEPS, first);

  cudaGraphExecDestroy(ready);
  cudaGraphDestroy(graph);
  cudaEventDestroy(forked);
  cudaEventDestroy(side_done);
  cudaStreamDestroy(trunk);
  cudaStreamDestroy(side);
  cudaFree(a);
  return first == 3 * STEPS * (STEPS + 1) / 2 ? 0 : 1;
}
