// expect: goals
// Eight lanes share a contiguous line, sixteen bytes at a time where they can, and rescale only for a new maximum.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

template <int WIDTH>
struct alignas(2 * WIDTH) Pack {
  half at[WIDTH];
};

template <int WIDTH>
__global__ void softmax(const Pack<WIDTH>* x, Pack<WIDTH>* y, int lines, int dim, int inner, int team) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x, line = thread / team;
  const int first = line / inner * dim * inner + line % inner, end = line < lines ? dim : 0;
  float top = -65504.0f, sum = 0.0f;
  for (int d = thread % team; d < end; d += team) {
    const Pack<WIDTH> pack = x[first + d * inner];
    for (const float value : pack.at) {
      if (value > top) sum *= __expf(top - value), top = value;
      sum += __expf(value - top);
    }
  }
  for (int step = 1; step < team; step *= 2) {
    const float other = __shfl_xor_sync(~0u, top, step), next = fmaxf(top, other);
    sum = sum * __expf(top - next) + __shfl_xor_sync(~0u, sum, step) * __expf(other - next);
    top = next;
  }
  for (int d = thread % team; d < end; d += team) {
    Pack<WIDTH> pack = x[first + d * inner];
    for (half& value : pack.at) value = __fdividef(__expf(__half2float(value) - top), sum);
    y[first + d * inner] = pack;
  }
}

template <int WIDTH>
void launch(const half* x, half* y, int lines, int dim, int inner) {
  const int team = inner == 1 ? 8 : 1;
  softmax<<<(lines * team + 127) / 128, 128>>>(reinterpret_cast<const Pack<WIDTH>*>(x),
                                               reinterpret_cast<Pack<WIDTH>*>(y), lines, dim / WIDTH, inner, team);
}

extern "C" void solve(const half* x, half* y, int outer, int dim, int inner) {
  (inner == 1 && dim % 8 == 0 ? launch<8> : launch<1>)(x, y, outer * inner, dim, inner);
}
