// The softmax-weighted mean of some numbers: attention with one query, and values of one element.
#include <cuda_runtime.h>

#include <cfloat>
#include <cmath>
#include <cstdio>

constexpr int COUNT = 1000;

struct Pool {
  float top = -FLT_MAX;  // the largest score
  float mass = 0.0f;     // the sum of exp(score - top)
  float moment = 0.0f;   // the sum of exp(score - top) * value
};

__device__ Pool join(Pool a, Pool b) {
  const float top = fmaxf(a.top, b.top);
  const float a_factor = expf(a.top - top), b_factor = expf(b.top - top);
  return {top, a.mass * a_factor + b.mass * b_factor, a.moment * a_factor + b.moment * b_factor};
}

// Each thread takes one piece. A single score is a pool too, with a mass of 1.
__global__ void pool_pieces(const float* scores, const float* values, Pool* pools, int size) {
  Pool pool;
  for (int i = threadIdx.x * size; i < min((threadIdx.x + 1) * size, COUNT); ++i)
    pool = join(pool, {scores[i], 1.0f, values[i]});
  pools[threadIdx.x] = pool;
}

__global__ void report(const Pool* pools, int pieces) {
  Pool all;
  float means = 0.0f;
  for (int i = 0; i < pieces; ++i) {
    all = join(all, pools[i]);
    means += pools[i].moment / pools[i].mass;
  }
  printf("pieces: %2d   joined: %.2f   mean of their means: %.2f\n", pieces, all.moment / all.mass, means / pieces);
}

int main() {
  float *scores, *values;
  Pool* pools;
  cudaMallocManaged(&scores, COUNT * sizeof(float));
  cudaMallocManaged(&values, COUNT * sizeof(float));
  cudaMalloc(&pools, COUNT * sizeof(Pool));
  for (int i = 0; i < COUNT; ++i) {
    scores[i] = 500.0f + 0.01f * i;
    values[i] = 0.1f * i;
  }
  for (const int pieces : {1, 2, 30}) {
    pool_pieces<<<1, pieces>>>(scores, values, pools, (COUNT + pieces - 1) / pieces);
    report<<<1, 1>>>(pools, pieces);
  }
  cudaDeviceSynchronize();
  cudaFree(scores);
  cudaFree(values);
  cudaFree(pools);
}
