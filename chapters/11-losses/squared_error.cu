// The mean squared error of some guesses, with its terms fused into their sum, and then with its gradient too.
// Run it with ./pmpp run chapters/11-losses/squared_error.cu
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

constexpr int N = 1024, WARP = 32;

// The grid is one warp, so this is the whole reduction.
__device__ void store_mean(float sum, float* loss) {
  for (int step = WARP / 2; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffff, sum, step);
  if (threadIdx.x == 0) *loss = sum / N;
}

__global__ void loss_alone(const float* guess, const float* truth, float* loss) {
  float sum = 0.0f;
  for (int i = threadIdx.x; i < N; i += WARP) {
    const float error = guess[i] - truth[i];
    sum += error * error;
  }
  store_mean(sum, loss);
}

__global__ void loss_and_grad(const float* guess, const float* truth, float* loss, float* grad) {
  float sum = 0.0f;
  for (int i = threadIdx.x; i < N; i += WARP) {
    const float error = guess[i] - truth[i];
    sum += error * error;
    grad[i] = error * (2.0f / N);
  }
  store_mean(sum, loss);
}

void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

struct Arrays {
  float guess[N], truth[N], grad[N], losses[2];
};

int main() {
  // Every guess is 3 too high or 1 too low, so the loss is (9 + 1) / 2.
  Arrays arrays = {};
  for (int i = 0; i < N; ++i) {
    arrays.truth[i] = static_cast<float>(i);
    arrays.guess[i] = arrays.truth[i] + (i % 2 == 0 ? 3.0f : -1.0f);
  }
  Arrays* gpu = nullptr;
  check(cudaMalloc(&gpu, sizeof arrays), "allocating");
  check(cudaMemcpy(gpu, &arrays, sizeof arrays, cudaMemcpyHostToDevice), "copying in");
  loss_alone<<<1, WARP>>>(gpu->guess, gpu->truth, &gpu->losses[0]);
  loss_and_grad<<<1, WARP>>>(gpu->guess, gpu->truth, &gpu->losses[1], gpu->grad);
  check(cudaGetLastError(), "launching");
  check(cudaMemcpy(&arrays, gpu, sizeof arrays, cudaMemcpyDeviceToHost), "copying out");
  check(cudaFree(gpu), "freeing");

  int wrong = (arrays.losses[0] != 5) + (arrays.losses[1] != 5);
  for (int i = 0; i < N; ++i) wrong += arrays.grad[i] * N != (i % 2 == 0 ? 6.0f : -2.0f);
  std::printf("the loss is %g, and %d outputs are wrong\n", arrays.losses[0], wrong);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
