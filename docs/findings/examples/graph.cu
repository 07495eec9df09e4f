// A launch is recorded into a CUDA graph, which the emulator does not have.
#include <cuda_runtime.h>

__device__ int count;
__global__ void step() { ++count; }

int main() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  step<<<1, 1, 0, stream>>>();
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&ready, graph);
  cudaGraphLaunch(ready, stream);
  cudaStreamSynchronize(stream);
}
