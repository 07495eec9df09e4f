// int4_matvec, naive: one kernel expands the weights to halves in scratch memory, and another multiplies by those.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

constexpr int THREADS = 256;
constexpr int WARP = 32;
constexpr int GROUP = 128;  // columns that share a scale
constexpr unsigned ALL_LANES = 0xffffffff;

__global__ void expand(const unsigned char* weights, const half* scales, half2* matrix, int bytes) {
  const int i = blockIdx.x * THREADS + threadIdx.x;
  if (i >= bytes) return;
  const int low = weights[i] & 15, high = weights[i] >> 4;
  const float scale = __half2float(scales[i / (GROUP / 2)]);
  matrix[i] = __floats2half2_rn((low - 8) * scale, (high - 8) * scale);
}

// A block is one warp, and takes one row.
__global__ void multiply(const half2* matrix, const half2* x, half* y, int pairs) {
  float sum = 0.0f;
  for (int i = threadIdx.x; i < pairs; i += WARP) {
    const float2 a = __half22float2(matrix[blockIdx.x * pairs + i]), b = __half22float2(x[i]);
    sum += a.x * b.x + a.y * b.y;
  }
  for (int step = WARP / 2; step > 0; step /= 2) sum += __shfl_xor_sync(ALL_LANES, sum, step);
  if (threadIdx.x == 0) y[blockIdx.x] = __float2half(sum);
}

extern "C" void solve(const unsigned char* weights, const half* scales, const half* x, half* y, int rows, int cols) {
  const int bytes = rows * (cols / 2);
  half2* matrix;
  cudaMallocAsync(&matrix, sizeof(half2) * bytes, 0);
  expand<<<(bytes + THREADS - 1) / THREADS, THREADS>>>(weights, scales, matrix, bytes);
  multiply<<<rows, WARP>>>(matrix, reinterpret_cast<const half2*>(x), y, cols / 2);
  cudaFreeAsync(matrix, 0);
}
