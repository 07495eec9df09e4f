// expect: wrong-result
// Multiplies by a rounded reciprocal, so a whole quotient comes out just short, even in double.

__global__ void count_levels(const unsigned char* in, unsigned* counts, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) atomicAdd(&counts[in[i]], 1u);
}

__global__ void make_table(unsigned* counts, unsigned n) {
  unsigned at_most = 0, darkest = 0;
  for (int level = 0; level < 256; ++level) {
    at_most += counts[level];
    if (darkest == 0) darkest = at_most;
    counts[level] = darkest == n ? level : unsigned((at_most - darkest) * (255.0 / (n - darkest)));
  }
}

__global__ void look_up(const unsigned char* in, const unsigned* table, unsigned char* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = table[in[i]];
}

extern "C" void solve(const unsigned char* in, unsigned char* out, int n) {
  unsigned* counts;
  cudaMalloc(&counts, 256 * sizeof(unsigned));
  cudaMemset(counts, 0, 256 * sizeof(unsigned));
  count_levels<<<n / 4096 + 1, 256>>>(in, counts, n);
  make_table<<<1, 1>>>(counts, n);
  look_up<<<n / 4096 + 1, 256>>>(in, counts, out, n);
  cudaFree(counts);
}
