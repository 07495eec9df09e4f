// expect: wrong-result
// A radix sort whose passes hand out places by an atomic counter, in whatever order the threads arrive.
__device__ int digit_of(float key, int shift) {
  const unsigned bits = __float_as_uint(key);
  return ((bits >> 31 ? ~bits : bits | 0x80000000) >> shift) % 256;
}

__global__ void count(const float* keys, int* next, int n, int shift) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&next[digit_of(keys[i], shift) + 1], 1);
}

__global__ void scan(int* next) {
  for (int digit = 1; digit < 256; ++digit) next[digit] += next[digit - 1];
}

__global__ void scatter(const float* from, float* to, int* next, int n, int shift) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) to[atomicAdd(&next[digit_of(from[i], shift)], 1)] = from[i];
}

extern "C" void solve(const float* x, float* y, int n) {
  float* spare;
  int* next;
  cudaMalloc(&spare, n * sizeof(float));
  cudaMalloc(&next, 257 * sizeof(int));
  for (int shift = 0; shift < 32; shift += 8) {
    float* to = x == spare ? y : spare;
    cudaMemset(next, 0, 257 * sizeof(int));
    count<<<(n + 255) / 256, 256>>>(x, next, n, shift);
    scan<<<1, 1>>>(next);
    scatter<<<(n + 255) / 256, 256>>>(x, to, next, n, shift);
    x = to;
  }
  cudaFree(spare);
  cudaFree(next);
}
