// The loss of a yes-or-no classifier and its gradient, in one kernel, checked against the slope of the loss itself.
// Run it with ./pmpp run chapters/19-training/yes_or_no.cu
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

struct Example {
  float score;
  float answer;  // 1 for yes, and 0 for no
  float loss;
  float grad;
};

__global__ void loss_and_grad(Example* examples) {
  Example& mine = examples[threadIdx.x];
  const float top = fmaxf(mine.score, 0.0f);
  const float yes = expf(mine.score - top), no = expf(-top);
  mine.loss = (top - mine.answer * mine.score) + logf(yes + no);
  mine.grad = yes / (yes + no) - mine.answer;
}

// The definition, which double has the range to follow directly for these scores.
double loss_at(double score, double answer) { return std::log(1 + std::exp(score)) - answer * score; }

double measured_slope(const Example& example) {
  constexpr double STEP = 1e-4;
  return (loss_at(example.score + STEP, example.answer) - loss_at(example.score - STEP, example.answer)) / (2 * STEP);
}

void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", what, cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

int main() {
  constexpr int COUNT = 4;
  Example examples[COUNT] = {{0, 1, 0, 0}, {3, 1, 0, 0}, {3, 0, 0, 0}, {-200, 1, 0, 0}};
  Example* on_gpu = nullptr;
  check(cudaMalloc(&on_gpu, sizeof examples), "allocating");
  check(cudaMemcpy(on_gpu, examples, sizeof examples, cudaMemcpyHostToDevice), "copying in");
  loss_and_grad<<<1, COUNT>>>(on_gpu);
  check(cudaGetLastError(), "launching loss_and_grad");
  check(cudaMemcpy(examples, on_gpu, sizeof examples, cudaMemcpyDeviceToHost), "copying out");
  check(cudaFree(on_gpu), "freeing");

  bool right = true;
  std::printf("score  answer     loss  gradient  measured slope\n");
  for (const Example& one : examples) {
    const double slope = measured_slope(one);
    std::printf("%5.0f  %6s  %7.3f  %8.4f  %14.4f\n", one.score, one.answer == 1 ? "yes" : "no", one.loss, one.grad,
                slope);
    right = right && std::abs(one.grad - slope) < 1e-5 && std::abs(one.loss - loss_at(one.score, one.answer)) < 1e-4;
  }
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
